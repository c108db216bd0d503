"""The project: settings, URLs, servers and the `ronde` command."""
