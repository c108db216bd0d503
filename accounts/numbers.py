def whole_number(typed: str, digits: int = 8) -> int | None:
    """What was typed as a number, or None. The default bound fits the database's integers."""
    typed = typed.strip()
    return int(typed) if typed.isdecimal() and len(typed) <= digits else None
