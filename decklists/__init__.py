"""Card catalogues, ban lists, submitted lists and sideboarding."""
