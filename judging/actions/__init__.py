"""Every write of the judging app."""
