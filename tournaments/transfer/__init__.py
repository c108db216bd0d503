"""Moving a whole event to another Ronde, as one file. See docs/reference/event-file.md."""
