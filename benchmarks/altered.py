"""Altered's referee over random legal decks with Uniques: `python benchmarks/altered.py [--games N] [--duels N]`.

The games are watched for errors, lost cards and leaks, and every card must resolve in them, so their decks favour the
cards that have not yet. Some games are then played unwatched, for their CPU time. In the duels, the `strong` bot plays
`random`. It needs the real cards in ../shared.
"""

import argparse
import sys
import time
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from engine.referee.bots import random_bot, strong_bot
from engine.referee.coverage import seat_player
from engine.referee.matches import play_match
from engine.referee.state import RefereeState
from engine.table.faces import Json
from engine.table.setup import Player
from tests.support.altered import GAME, RandomDecks, real_cards
from tests.support.paths import SHARED
from tests.support.referee import play_random

TIMED_GAMES = 100


def seated(decks: Any, seed: int) -> list[Player]:
    rng = Random(seed)
    return [seat_player(GAME.referee, name, seat, decks.deck(rng)) for seat, name in enumerate("AB")]


def watch_games(decks: Any, seeds: range) -> bool:
    """Each deck favours a card that has not resolved yet: a random player seldom saves Mana for the dearest ones."""
    # Mana Convergence cannot be played.
    missed = cards = [card for card in real_cards(SHARED) if GAME.referee.compile(card)["kind"] != "mana"]
    failed = 0
    for seed in seeds:
        rng = Random(seed)
        wanted = rng.choices(missed or [None], k=2)
        try:
            resolved = play_random(GAME, [decks.deck(rng, card) for card in wanted], seed, every=10)
        except AssertionError as error:
            failed += 1
            print(f"Seed {seed}, favouring {[card and card.key for card in wanted]}: {error}", flush=True)
        else:
            # A token resolves under its name.
            missed = [card for card in missed if resolved.isdisjoint([GAME.referee.identifier(card), card.name])]
        if (seed + 1) % 100 == 0:
            print(f"Up to seed {seed}: {failed} failed, {len(missed)} cards have not resolved.", flush=True)
    print(f"{len(seeds)} watched games, {failed} failed. {len(cards) - len(missed)} of {len(cards)} cards resolved.")
    if missed:
        print("Among those that did not:", *(card.key for card in missed[:20]))
    return not failed and not missed


def time_games(decks: Any, seeds: range) -> None:
    seconds = []
    for seed in seeds:
        players, began = seated(decks, seed), time.process_time()
        play_match(GAME, players, [random_bot, random_bot], seed)
        seconds.append(time.process_time() - began)
    print(f"A random game: {mean(seconds):.3f} CPU s on average, {median(seconds):.3f} median, of {len(seconds)}.")


def duel(decks: Any, seeds: range) -> None:
    seconds = []

    def timed(state: RefereeState, rng: Random) -> Json:
        began = time.process_time()
        action = strong_bot(state, rng)
        seconds.append(time.process_time() - began)
        return action

    won = 0
    for seed in seeds:
        bots = [timed, random_bot][:: -1 if seed % 2 else 1]
        won += play_match(GAME, seated(decks, seed), bots, seed).winner == seed % 2
    print(
        f"strong won {won} of {len(seeds)}. A move: {mean(seconds):.3f} CPU s on average, {max(seconds):.2f} at most."
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--duels", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    arguments = parser.parse_args()
    decks, first, passed = RandomDecks(SHARED), arguments.seed, True
    if arguments.games:
        passed = watch_games(decks, range(first, first + arguments.games))
        time_games(decks, range(first, first + min(TIMED_GAMES, arguments.games)))
    if arguments.duels:
        duel(decks, range(first, first + arguments.duels))
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
