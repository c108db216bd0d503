"""Points that need not be whole: those of imported standings and of weighted events."""

from decimal import Decimal

HUNDREDTH = Decimal("0.01")


def plain_number(points: Decimal | int) -> float:
    """Return points for JSON or a page: an `int` when they are whole, so that 9.00 reads 9."""
    return int(points) if points == int(points) else float(points)
