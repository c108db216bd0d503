"""Moving a whole event to another Ronde, as one file. See docs/event-file.md."""
