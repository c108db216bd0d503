"""How to fetch a game's public catalogue: a description only, since the engine has no network."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    holds_cards: bool = True
    """Whether the reply is a file for `CardSource.read`, rather than only an index."""
    follow: Callable[[bytes], Sequence["Request"]] | None = None
    """From the reply, what to ask next: the next page, or the file that an index names. May raise `InputError`."""
    checksum_url: str = ""
    """Where the SHA-256 of the reply is published, in hexadecimal."""
    optional: bool = False
    """Whether the catalogue is still worth having when this request fails."""


@dataclass(frozen=True, slots=True)
class Download:
    source: str
    """The source's name, for the administrator."""
    requests: tuple[Request, ...]
    headers: Mapping[str, str] = field(default_factory=dict)
    """Besides the application's own User-Agent."""
    delay: float = 0.1
    """Seconds between two requests."""
    backoff: float = 30
    """Seconds to wait after a 429 that gives no Retry-After."""
