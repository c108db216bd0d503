"""The project: settings, URLs, servers and the `ronde` command."""

SITE_PACKAGES = (
    "web",
    "ronde",
    "accounts",
    "notifications",
    "tournaments",
    "payments",
    "scheduling",
    "decklists",
    "judging",
    "online",
)
