import pytest

from engine.games import all_games
from engine.rulebooks.files import read_rulebook


@pytest.fixture(scope="session")
def sources(shared):
    return {key: (shared / "rulebooks" / f"{key}.fr.txt").read_text(encoding="utf-8") for key in all_games()}


@pytest.fixture(scope="session")
def books(sources):
    return {key: read_rulebook(game, sources[key].encode()) for key, game in all_games().items()}


@pytest.fixture(scope="session")
def complete_altered(shared):
    return read_rulebook(all_games()["altered"], (shared / "rulebooks" / "altered-complete-3.0.en.txt").read_bytes())
