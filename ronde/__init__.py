"""The project: settings, URLs, servers and the `ronde` command."""

SITE_PACKAGES = (
    "web",
    "ronde",
    "accounts",
    "identities",
    "notifications",
    "tournaments",
    "payments",
    "shop",
    "scheduling",
    "decklists",
    "judging",
    "weekends",
    "online",
)
