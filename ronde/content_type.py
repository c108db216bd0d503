"""Django decodes a request with any codec that its Content-Type names, and fails on those that are not for text."""

import codecs
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.utils.http import parse_header_parameters

FORM_ENCODINGS = {"utf-8", "ascii", "iso8859-1", "iso8859-15", "cp1252"}


def without_odd_charsets(application: WSGIApplication) -> WSGIApplication:
    """Such a request is read as UTF-8. Not a middleware: Django reads the header before any of them runs."""

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        declared = environ.get("CONTENT_TYPE", "")
        if ";" in declared and not _is_usable(declared):
            environ["CONTENT_TYPE"] = declared.partition(";")[0]
        return application(environ, start_response)

    return answer


def _is_usable(content_type: str) -> bool:
    try:
        charset = parse_header_parameters(content_type)[1].get("charset", "utf-8")
        return codecs.lookup(charset).name in FORM_ENCODINGS
    except (LookupError, ValueError):
        return False
