import json
from datetime import date

import pytest

from engine.cards.catalogue import MemoryCatalogue
from engine.decks.verdict import judge
from engine.games import get_game

MAGIC = get_game("magic")


@pytest.fixture(scope="session")
def catalogue(shared):
    return MemoryCatalogue(
        MAGIC.cards.read([shared / "data/magic/cards/composite-AtomicCards-2026-05-08.json.gz"]).cards
    )


@pytest.fixture(scope="session")
def check(catalogue):
    def check(source, rules="legacy", day="2026-05-08", **options):
        rules = MAGIC.decks.formats[rules] if isinstance(rules, str) else rules
        return judge(MAGIC.decks, source, rules, catalogue, date.fromisoformat(day), **options)

    return check


@pytest.fixture(scope="session")
def faults(check):
    """The code and rule of everything but notes."""

    def faults(*arguments, **options):
        problems = check(*arguments, **options).problems
        return [(problem.code, problem.rule) for problem in problems if problem.severity != "note"]

    return faults


@pytest.fixture(scope="session")
def real_lists(shared):
    files = sorted((shared / "data/magic/decks").glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
