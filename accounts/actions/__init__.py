"""Every write to people, organisations and roles."""
