"""Installs Ronde from a wheel and from git, and runs each one's demo from outside the checkout.

.venv/bin/python .ci/try_installs.py
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tests.support.processes import environment, serving  # noqa: E402


def pip(python: Path | str, *arguments: Path | str) -> None:
    subprocess.run([python, "-m", "pip", "--quiet", *arguments], check=True)


def try_demo(ronde: Path, folder: Path) -> None:
    env = environment(folder / "data", PYTHONPATH="")
    with (
        serving(env, folder / "log", "--demo", ronde=[ronde], cwd=folder) as (_, url),
        httpx.Client(base_url=url, headers={"Accept-Language": "fr"}, trust_env=False) as client,
    ):
        home = client.get("/").text
        assert "Cette boutique est une démo" in home, home
        paths = set(re.findall(r'(?:href|src)="(/(?:static|events)/[^"]+)"', home)) - {"/events/new/"}
        assert len(paths) > 5, paths
        for path in paths:
            assert client.get(path).status_code == 200, path


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        for name, source in (("wheel", next(folder.glob("*.whl"))), ("git", f"git+{ROOT.as_uri()}")):
            pip(scripts / "python", "install", "--no-compile", "--constraint", ROOT / "constraints.txt", source)
            (folder / name).mkdir()
            try_demo(scripts / "ronde", folder / name)
            pip(scripts / "python", "uninstall", "--yes", "ronde")
            print(f"Installed from {name}: the demo runs, in French, with its static files.")


if __name__ == "__main__":
    main()
