"""Checks that the pinned packages have wheels for each system and Python that the README names. It needs uv.

Run it after changing pyproject.toml or constraints.txt: python .ci/check_wheels.py
"""

import subprocess
import sys
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
SYSTEMS = (
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)


def obstacle(system: str, python: str) -> str:
    """Why Ronde and its tests cannot be installed there, or nothing. pip would read the markers as on this machine."""
    command = ["uv", "pip", "compile", "pyproject.toml", "--extra", "test", "--constraint", "constraints.txt"]
    command += ["--quiet", "--no-python-downloads"]
    target = ["--only-binary", ":all:", "--python-platform", system, "--python-version", python]
    done = subprocess.run([*command, *target], cwd=ROOT, capture_output=True, text=True, check=False)
    return done.stderr if done.returncode else ""


def main() -> int:
    failures = 0
    for system, python in product(SYSTEMS, PYTHONS):
        found = obstacle(system, python)
        print(f"{system}, Python {python}: {found or 'wheels only'}")
        failures += bool(found)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
