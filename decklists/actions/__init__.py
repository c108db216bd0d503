"""Every write to catalogues, formats and lists."""
