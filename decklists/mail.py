"""What players are told about their lists."""

from collections.abc import Iterable, Iterator

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from decklists.models import Decklist
from decklists.queries.lists import is_limited, list_stages
from engine.decks.problems import Severity, Status
from notifications.mail import Mail, queue_mail
from tournaments.confirmations import Lines, adds_to_confirmation
from tournaments.links import link_path
from tournaments.models import Event, Player
from web.dates import format_date
from web.errors import ActionRefusedError
from web.text import absolute_url, localise


def address_of(player: Player) -> str:
    return (player.user.email if player.user else "") or player.email


def tell_of_recheck(decklist: Decklist) -> None:
    player, event = decklist.player, decklist.event
    if not address_of(player) or not player.entry.is_active or event.is_draft:
        return
    with translation.override(_language_of(player)):
        words = {"event": event.name, "status": decklist.get_status_display()}
        opening = _("Your list for %(event)s was checked again because cards or rules changed. Verdict: %(status)s.")
        path = _list_path(event) if player.user else event.get_absolute_url()
        body = [opening % words, *_faults(decklist), *_closing(event, path)]
        queue_mail([Mail(address_of(player), _("%(event)s: your decklist was checked again") % words, "\n".join(body))])


def remind(event: Event, late: Iterable[tuple[Player, Decklist | None]]) -> None:
    if event.is_draft:
        raise ActionRefusedError(_("Publish the event first: until then, its links do not open."), "draft")
    mails = []
    for player, decklist in late:
        with translation.override(_language_of(player)):
            words = {"event": event.name}
            if decklist:
                body = [_("Your list for %(event)s needs your attention.") % words, *_faults(decklist)]
            else:
                body = [_("You have not submitted a list for %(event)s yet.") % words]
            # Without an account, the private link is the only way to the list.
            path = _list_path(event) if player.user else link_path(player)
            subject = _("%(event)s: decklist reminder") % words
            mails.append(Mail(address_of(player), subject, "\n".join([*body, *_closing(event, path)])))
    queue_mail(mails)


@adds_to_confirmation
def lists_due(event: Event, players: QuerySet[Player]) -> Lines:
    """A sentence for each list that is to be given before round 1: not those of cards that are opened on the day."""
    is_due = event.lists != Event.Lists.NONE and event.status == Event.Status.REGISTRATION
    stages = [stage for stage in list_stages(event) if not is_limited(stage)] if is_due else []
    own = Decklist.objects.filter(player__in=players, is_current=True).values_list("player", "format_key", "status")
    statuses = {(player, format_key): status for player, format_key, status in own} if stages else {}

    def lines(player: Player) -> Iterator[str]:
        deadline = event.list_deadline and format_date(event.list_deadline.astimezone(event.zone), "l j F, H:i")
        for stage in stages:
            status = statuses.get((player.pk, stage.format_key))
            if status not in (None, Status.ILLEGAL, Status.UNREADABLE):
                continue
            if status:
                sentence = _("Your %(format)s list needs correcting (deadline: %(when)s).")
            elif event.lists == Event.Lists.REQUIRED:
                sentence = _("Your %(format)s list is due (deadline: %(when)s).")
            else:
                sentence = _("You may submit a %(format)s list (deadline: %(when)s).")
            yield sentence % {"format": localise(stage.format.name), "when": deadline or _("before round 1")}

    return lines


def _language_of(player: Player) -> str | None:
    return player.user.language if player.user else translation.get_language()


def _faults(decklist: Decklist) -> list[str]:
    return [f"- {localise(problem.message)}" for problem in decklist.problems if problem.severity is not Severity.NOTE]


def _list_path(event: Event) -> str:
    return reverse("decklists:mine", args=[event.slug])


def _closing(event: Event, path: str) -> list[str]:
    lines = [""]
    if event.list_deadline:
        moment = format_date(event.list_deadline.astimezone(event.zone), "DATETIME_FORMAT")
        lines.append(_("Deadline: %(moment)s") % {"moment": f"{moment} ({event.time_zone})"})
    return [*lines, absolute_url(path)]
