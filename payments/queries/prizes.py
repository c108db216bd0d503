"""Who wins what, from the final standings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Decimal
from itertools import groupby

from payments.amounts import CENT, ZERO, apportion, divide, total
from payments.models import Payout, Prize, SplitMember
from payments.queries.ledger import takings_of
from tournaments.models import Entry, Event
from tournaments.queries.standings import Row, final_standings
from web.versions import version_of


@dataclass
class Award:
    entry: Entry
    rank: int | None = None
    cash: Decimal = ZERO
    credit: Decimal = ZERO
    items: list[str] = field(default_factory=list)
    split: int | None = None
    agreed: Decimal | None = None
    payouts: list[Payout] = field(default_factory=list)

    @property
    def goods(self) -> str:
        return ", ".join(self.items)

    @property
    def is_empty(self) -> bool:
        return not (self.cash or self.credit or self.items)

    @property
    def handed_over(self) -> Payout | None:
        return self.payouts[-1] if self.payouts and not self.payouts[-1].is_taken_back else None

    @property
    def differs(self) -> bool:
        """Whether results, prizes or takings have changed it since it was handed over."""
        given = self.handed_over
        return given is not None and (given.cash, given.credit, given.goods) != (self.cash, self.credit, self.goods)

    @property
    def misses_agreement(self) -> bool:
        """Whether its split has another total to share than the one that was agreed on."""
        return self.rank is not None and self.agreed not in (None, self.cash + self.credit)

    @property
    def version(self) -> str:
        return version_of({"cash": self.cash, "credit": self.credit, "goods": self.goods, "lines": len(self.payouts)})


def awards_of(event: Event) -> list[Award]:
    """The payout sheet, best first. Nobody wins anything until the event is finished and no result is in doubt."""
    standings = final_standings(event) if event.status == Event.Status.FINISHED else None
    rows = standings.rows if standings and not standings.is_provisional else []
    awards = {row.entry.pk: Award(row.entry, row.rank) for row in rows}
    prizes = list(event.prizes.all())
    takings = takings_of(event) if any(prize.share for prize in prizes) else None
    fees = max(ZERO, takings.paid - takings.to_refund) if takings else ZERO

    by_place = list(awards.values())
    for prize in (each for each in prizes if each.ranks):
        _give(prize, by_place[prize.ranks.start - 1 : prize.ranks.stop - 1], len(prize.ranks), fees)
    for _rank, tied in groupby(by_place, key=lambda award: award.rank):
        _pool_tie(list(tied))
    for prize in (each for each in prizes if not each.ranks):
        winners = [awards[row.entry.pk] for row in rows if _has_record(row, prize)]
        _give(prize, winners, len(winners), fees)

    splits: defaultdict[int, list[Award]] = defaultdict(list)
    for member in SplitMember.objects.filter(entry__event=event).select_related("entry"):
        award = awards.setdefault(member.entry_id, Award(member.entry))
        award.split, award.agreed = member.split, member.agreed
    for award in by_place:
        if award.split:
            splits[award.split].append(award)
    for members in splits.values():
        (_pool_money if members[0].agreed is None else _pool_as_agreed)(members)

    for payout in event.payouts.select_related("entry").prefetch_related("credit_lines"):
        awards.setdefault(payout.entry_id, Award(payout.entry)).payouts.append(payout)
    return [award for award in awards.values() if not award.is_empty or award.handed_over or award.split]


def _has_record(row: Row, prize: Prize) -> bool:
    return row.standing.wins == prize.wins and prize.draws in (None, row.standing.draws)


def _give(prize: Prize, winners: Sequence[Award], places: int, fees: Decimal) -> None:
    """The share of a place that nobody took stays with the organiser."""
    if not winners:
        return
    pot = (fees * (prize.share or 0) / 100).quantize(CENT, ROUND_DOWN)
    for award, part in zip(winners, divide(pot, places), strict=False):
        if prize.is_credit:
            award.credit += (prize.amount or ZERO) + part
        else:
            award.cash += (prize.amount or ZERO) + part
        award.items += [prize.goods] if prize.goods else []


def _pool_tie(tied: Sequence[Award]) -> None:
    """Those who share a rank share the prizes of the places that they cover. Goods that differ read “(A + B) ÷ 2”."""
    _pool_money(tied)
    if any(award.items != tied[0].items for award in tied):
        shared = f"({' + '.join(item for award in tied for item in award.items)}) ÷ {len(tied)}"
        for award in tied:
            award.items = [shared]


def _pool_as_agreed(awards: Sequence[Award]) -> None:
    """Each gets its amount, or that proportion of another total, with the same mix of cash and credit."""
    won = total(award.cash + award.credit for award in awards)
    amounts = apportion(won, [award.agreed or ZERO for award in awards])
    in_cash = apportion(total(award.cash for award in awards), amounts)
    for award, amount, cash in zip(awards, amounts, in_cash, strict=True):
        award.cash, award.credit = cash, amount - cash


def _pool_money(awards: Sequence[Award]) -> None:
    cash = divide(total(award.cash for award in awards), len(awards))
    credit = divide(total(award.credit for award in awards), len(awards))
    for award, *parts in zip(awards, cash, credit, strict=True):
        award.cash, award.credit = parts
