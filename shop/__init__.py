"""The shop front: an organisation's look, legal pages, repeated events, calendars and frames."""
