"""Mage Noir's referee under seeded random play, and the `strong` bot against `random`.

python -m benchmarks.mage_noir [--seed 1] [--games 1000] [--crowded 1000] [--duels 100] [DECK...]
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from engine.decks.deck import Deck
from engine.referee.bots import random_bot, strong_bot
from engine.referee.coverage import seat_player
from engine.referee.matches import play_match
from tests.support import mage_noir
from tests.support.mage_noir import GAME
from tests.support.referee import play_random


def read_deck(path: Path) -> Deck:
    lines = [line.split(maxsplit=1) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    deck: Deck = mage_noir.deck_of([name for count, name in lines for _ in range(int(count))])
    return deck


def play_seeds(title: str, first: int, count: int, play: Callable[[int], set[str]]) -> set[str]:
    """Play each seed, and return the cards that resolved. Any error, lost card, lost Mana or leak raises."""
    started, resolved = time.process_time(), set[str]()
    for seed in range(first, first + count):
        resolved |= play(seed)
        print(seed, end="\r", file=sys.stderr)
    each = (time.process_time() - started) / max(1, count)
    print(f"{count} {title}: no fault, {len(resolved)} cards resolved, {each:.2f} CPU s each with the checks")
    return resolved


def duel(count: int, decks: Sequence[Deck]) -> None:
    """The strong bot changes seats at each game, and the pairs of decks come in turn."""
    assert GAME.referee is not None
    started, wins, actions = time.process_time(), 0, 0
    for seed in range(count):
        strong = seed % 2
        pair = [decks[seed // 2 % len(decks)], decks[seed // 2 // len(decks) % len(decks)]] if decks else None
        players = [seat_player(GAME.referee, f"P{n}", n, d) for n, d in enumerate(pair or mage_noir.random_decks(seed))]
        report = play_match(GAME, players, [strong_bot if n == strong else random_bot for n in (0, 1)], seed)
        assert not report.errors, report.errors[0]
        wins, actions = wins + (report.winner == strong), actions + report.actions
    each = (time.process_time() - started) / max(1, actions)
    print(f"strong won {wins} of {count} against random, at {each:.3f} CPU s an action of either")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the first random game and position")
    parser.add_argument("--games", type=int, default=1000, help="whole games between random decks")
    parser.add_argument("--crowded", type=int, default=1000, help="80 random actions from a full board")
    parser.add_argument("--duels", type=int, default=100)
    parser.add_argument("decks", nargs="*", type=Path, help="`N Name` lists for the duels (default: random decks)")
    options = parser.parse_args()
    resolved = play_seeds(
        "random games",
        options.seed,
        options.games,
        lambda seed: play_random(GAME, mage_noir.random_decks(seed), seed, mage_noir.check_mana, every=50),
    )
    resolved |= play_seeds("crowded positions", options.seed, options.crowded, mage_noir.play_crowded)
    if resolved:
        print("Never resolved:", ", ".join(sorted(mage_noir.SCRIPTS.keys() - resolved)) or "none")
    if options.duels:
        duel(options.duels, [read_deck(path) for path in options.decks])


if __name__ == "__main__":
    main()
