"""The project: settings, URLs, servers and the `ronde` command."""

SITE_PACKAGES = (
    "web",
    "ronde",
    "accounts",
    "identities",
    "notifications",
    "tournaments",
    "payments",
    "scheduling",
    "decklists",
    "judging",
    "online",
)
