"""An event as files for other programs: spreadsheets, a calendar entry, public JSON."""
