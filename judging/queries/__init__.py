"""Every read of the judging app."""
