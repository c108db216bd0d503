import hashlib
from pathlib import Path

from ronde import SITE_PACKAGES


def static_version(root: Path) -> str:
    """Changes with any static file. As part of their addresses, it lets phones keep them for good."""
    digest = hashlib.sha256()
    for path in sorted(path for package in SITE_PACKAGES for path in (root / package / "static").rglob("*.*")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
