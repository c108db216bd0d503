"""Arena and Magic Online print some cards under other names (Through the Omenpaths), and export those."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files


@cache
def digital_names() -> Mapping[str, str]:
    """By the paper name of the front face."""
    lines = files(__package__).joinpath("omenpaths.txt").read_text(encoding="utf-8").splitlines()
    return {paper: digital for digital, _, paper in (line.partition(" = ") for line in lines)}
