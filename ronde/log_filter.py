import logging


def name_the_route(record: logging.LogRecord) -> bool:
    """Some addresses hold a secret, so a request is logged by its route, or else by its first segment."""
    request = getattr(record, "request", None)
    # Escaped, as Django logs it.
    if path := getattr(request, "path", "").encode("unicode_escape").decode():
        first, _slash, rest = path.removeprefix("/").partition("/")
        shown = f"/{first}/..." if rest else path
        if match := getattr(request, "resolver_match", None):
            shown = f"/{match.route}"
        record.msg, record.args = record.getMessage().replace(path, shown), None
    return True
