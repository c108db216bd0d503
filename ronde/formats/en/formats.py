"""The day before the month and a 24-hour clock, as on the pages that spell out their own pattern."""

DATE_FORMAT = "j F Y"
DATETIME_FORMAT = "j F Y, H:i"
TIME_FORMAT = "H:i"
