"""What a new site has and lacks, for the Get ready page."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from decklists.models import Catalogue
from decklists.queries.catalogues import catalogue_of
from engine.games import Game, all_games
from judging.models import Edition
from ronde.health import site_status
from web.text import site_reach


@dataclass(frozen=True)
class GameState:
    game: Game
    has_cards: bool
    is_importing: bool
    has_rulebook: bool


def readiness() -> dict[str, Any]:
    games, status = _game_states(), site_status()
    return {
        "games": games,
        "has_cards": any(each.has_cards for each in games),
        "has_rulebooks": any(each.has_rulebook for each in games),
        "mail_server": settings.EMAIL_HOST if settings.MAIL_SERVER else "",
        "sender": settings.DEFAULT_FROM_EMAIL,
        "mail_error": next(row["last_error"] for row in status["undelivered"] if row["channel"] == "mail"),
        "address": settings.PUBLIC_URL,
        "reach": "computer" if site_reach() == "computer" else urlsplit(settings.PUBLIC_URL).scheme,
        "backup_folder": settings.DATA_DIR / "backups",
        "backup_failed": any(problem["code"] == "backup_failed" for problem in status["problems"]),
        "last_backup": status["last_backup"],
        "problems": status["problems"],
    }


def _game_states() -> list[GameState]:
    importing = set(Catalogue.objects.exclude(job=Catalogue.Job.NONE).values_list("game_key", flat=True))
    rulebooks = set(Edition.objects.values_list("game_key", flat=True))
    return [
        GameState(game, not catalogue_of(game).is_empty(), key in importing, key in rulebooks)
        for key, game in all_games().items()
    ]
