"""The judges' pages about one person. A spectator has no row, so their name is in the query."""

from django.urls import reverse

from judging.models.penalty import Offender, Spectator


def record_url(offender: Offender) -> str:
    slug = offender.event.slug
    if isinstance(offender, Spectator):
        return reverse("judging:spectator", args=[slug], query={"name": offender.name})
    return reverse("judging:player", args=[slug, offender.pk])


def issue_url(offender: Offender, infraction: str, circumstance: str = "") -> str:
    slug, query = offender.event.slug, {"infraction": infraction}
    if circumstance:
        query["circumstance"] = circumstance
    if isinstance(offender, Spectator):
        return reverse("judging:issue_to_spectator", args=[slug], query={"name": offender.name, **query})
    return reverse("judging:issue", args=[slug, offender.pk], query=query)
