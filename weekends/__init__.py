"""A weekend's pages, its on-demand queues, and the feature match. The hall itself is in `tournaments`."""
