"""Finds the strings that the source marks for translation."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.utils.translation.template import templatize

from ronde import SITE_PACKAGES

_FUNCTION = re.compile(r"_|(?P<plural>n)?(?P<context>p)?gettext(_lazy|_noop)?")
_LITERAL = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_TEMPLATE_CALL = re.compile(rf"(?<![a-z])(_|n?p?gettext)\(({_LITERAL}(?:, {_LITERAL})*)")


@dataclass(frozen=True)
class Marked:
    context: str | None
    singular: str
    plural: str | None
    file: str


def marked_strings() -> Iterator[Marked]:
    root: Path = settings.BASE_DIR
    for path in sorted(path for package in SITE_PACKAGES for path in (root / package).rglob("*.py")):
        yield from _in_python(path.read_text(encoding="utf-8"), path.relative_to(root).as_posix())
    for path in sorted(path for path in (root / "templates").rglob("*") if path.is_file()):
        for function, literals in _TEMPLATE_CALL.findall(templatize(path.read_text(encoding="utf-8"))):
            yield from _in_python(f"{function}({literals})", path.relative_to(root).as_posix())


def _in_python(source: str, file: str) -> Iterator[Marked]:
    for node in ast.walk(ast.parse(source)):
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
            continue
        function = _FUNCTION.fullmatch(node.func.id)
        words = [arg.value for arg in node.args if isinstance(arg, ast.Constant) and isinstance(arg.value, str)]
        if function and words:
            context = words.pop(0) if function["context"] else None
            yield Marked(context, words[0], words[1] if function["plural"] else None, file)
