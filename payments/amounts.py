"""Checking, adding and dividing sums of money. They are added in Python, since SQLite would add them as floats."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from django.utils.translation import gettext as _

from web.errors import ActionRefusedError

ZERO = Decimal("0.00")
CENT = Decimal("0.01")
LARGEST = Decimal("999999.99")


def check_amount(amount: Decimal) -> None:
    if not (amount.is_finite() and CENT <= amount <= LARGEST and amount % CENT == 0):
        raise ActionRefusedError(_("An amount is from 0.01 to 999999.99, with two decimals at most."), "bad_amount")


def total(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, ZERO)


def divide(amount: Decimal, count: int) -> list[Decimal]:
    """Even parts that add up to `amount`. The first ones take the odd cents."""
    each, odd = divmod(int(amount / CENT), count)
    return [(each + (index < odd)) * CENT for index in range(count)]


def apportion(amount: Decimal, weights: Sequence[Decimal]) -> list[Decimal]:
    """Parts in proportion to `weights`, which add up to `amount`. The largest remainders take the odd cents."""
    cents, whole = int(amount / CENT), int(total(weights) / CENT)
    if not whole:
        return divide(amount, len(weights))
    parts = [divmod(cents * int(weight / CENT), whole) for weight in weights]
    odd = cents - sum(part for part, _rest in parts)
    lucky = set(sorted(range(len(parts)), key=lambda at: -parts[at][1])[:odd])
    return [(part + (at in lucky)) * CENT for at, (part, _rest) in enumerate(parts)]
