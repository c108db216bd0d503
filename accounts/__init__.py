"""People, organisations and staff roles."""
