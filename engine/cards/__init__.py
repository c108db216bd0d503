"""Cards, the catalogues that find them by name, and the files that they come from."""
