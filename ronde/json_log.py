import json
import logging
from datetime import UTC, datetime


class JsonFormatter(logging.Formatter):
    """One JSON object a line. A request is named by its route, since some addresses hold a secret."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
        }
        request = getattr(record, "request", None)
        if match := getattr(request, "resolver_match", None):
            line["message"] = record.getMessage().replace(getattr(request, "path", ""), f"/{match.route}")
            line |= {"method": getattr(request, "method", None), "status": getattr(record, "status_code", None)}
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)
