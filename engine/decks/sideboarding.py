"""What the games' sideboarding rules share."""

from collections.abc import Iterable

from engine.decks.problems import Problem, Severity


def new_faults(presented: Iterable[Problem], registered: Iterable[Problem]) -> list[Problem]:
    """The rules that the swaps broke. What was already wrong with the registered list is a matter for a judge."""
    known = {(problem.code, problem.card) for problem in registered}
    return [one for one in presented if one.severity is Severity.ILLEGAL and (one.code, one.card) not in known]
