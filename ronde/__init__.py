"""The project: settings, URLs, servers and the `ronde` command."""

SITE_PACKAGES = ("accounts", "tournaments", "decklists", "judging", "online", "ronde")
