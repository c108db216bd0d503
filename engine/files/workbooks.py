"""The cells of an xlsx workbook, as text."""

import io
import warnings
import zipfile
from datetime import datetime, time
from itertools import islice

from engine.errors import InputError
from engine.files.opening import too_large
from engine.text import Text

_UNPACKED_LIMIT = 48 * 2**20
_COLUMNS = 100
_WIDE_ROWS = 40
_SHEETS = 20
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_NOT_XLSX = Text(
    "This file is not a readable xlsx workbook. Save it as xlsx or CSV, or paste its cells.",
    "Ce fichier n’est pas un classeur xlsx lisible. Enregistrez-le en xlsx ou en CSV, ou collez ses cellules.",
)
_TOO_MANY_ROWS = Text("A sheet has more than {limit} rows.", "Une feuille a plus de {limit} lignes.")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def read_sheets(data: bytes, max_rows: int) -> dict[str, list[list[str]]]:
    """By title, the visible sheets that hold something. Empty rows stay, so that rows keep their numbers."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _UNPACKED_LIMIT:
                raise too_large(_UNPACKED_LIMIT)
        with warnings.catch_warnings(action="ignore"):
            return _read(data, max_rows)
    except InputError:
        raise
    except Exception:  # openpyxl reports a damaged workbook with any exception at all.
        raise InputError(_NOT_XLSX) from None


def _read(data: bytes, max_rows: int) -> dict[str, list[list[str]]]:
    import openpyxl  # Slow to import, and most lists are text.

    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets = {}
    for sheet in workbook.worksheets[:_SHEETS]:
        if sheet.sheet_state != "visible":
            continue
        # Some programs state a wrong size, and styled empty rows can run to the end of the sheet.
        sheet.reset_dimensions()
        cells = islice(sheet.iter_rows(values_only=True), 2 * max_rows + 1000)
        rows = [[_spell(value) for value in _cut(row, at)] for at, row in enumerate(cells)]
        while rows and not any(rows[-1]):
            rows.pop()
        if len(rows) > max_rows:
            raise InputError(_TOO_MANY_ROWS.format(limit=max_rows))
        if rows:
            sheets[sheet.title] = rows
    return sheets


def _cut(row: tuple[object, ...], at: int) -> tuple[object, ...]:
    """The first rows are kept whole, since a sheet may have one player a column."""
    is_wide = at < _WIDE_ROWS and any(row[_COLUMNS:])
    return row if is_wide else row[:_COLUMNS]


def _spell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value).strip()
