"""What changes an entry once it is registered: check-in, the paid mark, and corrections."""

from django.core.exceptions import PermissionDenied
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.organisations import organisation_edited
from accounts.actions.people import account_renamed
from accounts.models import Organisation, User
from accounts.permissions import Permission, may
from tournaments import live
from tournaments.actions.drops import fill_places
from tournaments.actions.profiles import follow_name, rename_profile
from tournaments.actions.questions import Answers, as_text_answer, refuse_unanswered, store_answers
from tournaments.actions.registration import (
    PLAYER_EDITED,
    check_name,
    names_to_register,
    refuse_after_registration,
    rename_entry,
    rename_own_player,
    show_new_name,
)
from tournaments.audit import Change, record, update_fields
from tournaments.confirmations import take_back_messages
from tournaments.locking import event_locked, event_locked_for
from tournaments.models import Entry, Event, Player, Question
from tournaments.models.stage import MAX_ROUNDS
from tournaments.queries.questions import unanswered_by
from tournaments.signals import paid_marked
from web.errors import ActionRefusedError
from web.text import one_line

CHECKED_IN = Change(
    "entry.checked_in",
    _("%(actor)s checked %(subject)s in."),
    own=_("%(actor)s checked in."),
    undone=_("%(actor)s undid the check-in of %(subject)s."),
    shows_values=False,
)
PAID = Change(
    "entry.paid",
    _("%(actor)s marked %(subject)s as paid."),
    undone=_("%(actor)s marked %(subject)s as unpaid."),
    shows_values=False,
)
ABSENT_REMOVED = Change(
    "entry.absent_removed", _("%(actor)s withdrew those who had not checked in: %(before)s."), for_everyone=True
)
EDITED = Change(
    "entry.edited", _("%(actor)s changed the entry of %(subject)s."), own=_("%(actor)s changed their entry.")
)


def check_in(actor: User, entry: Entry, present: bool = True) -> None:
    """Check an entry in: for staff, or for one of its players once check-in by phone is open."""
    event = entry.event
    by_staff = may(actor, Permission.MANAGE_ENTRIES, event)
    own = not by_staff and entry.players.filter(user=actor).exists()
    with event_locked(event, entry) if own else event_locked_for(actor, Permission.MANAGE_ENTRIES, event, entry):
        if not (event.takes_check_ins if by_staff else event.takes_check_ins_by_phone):
            raise ActionRefusedError(gettext("Check-in is not open."), "check_in_closed")
        if entry.status not in (Entry.Status.ACTIVE, Entry.Status.WAITING):
            raise ActionRefusedError(gettext("%(name)s has already left.") % {"name": entry}, "already_dropped")
        if present != (entry.checked_in_at is not None):
            entry.checked_in_at = timezone.now() if present else None
            entry.save(update_fields=["checked_in_at"])
            before, after = {"checked_in": not present}, {"checked_in": present}
            record(event, actor, CHECKED_IN, entry, before=before, after=after, entries=[entry])


def mark_paid(actor: User, entry: Entry, paid: bool = True) -> None:
    """A mark says no amount and no method: the ledger takes it as all that was left to pay."""
    event = entry.event
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event, entry):
        if paid != entry.is_paid:
            paid_marked.send(Event, event=event, entries=[entry], paid=paid, actor=actor)
            entry.refresh_from_db()
            record(event, actor, PAID, entry, before={"paid": not paid}, after={"paid": paid}, entries=[entry])


def remove_absent(actor: User, event: Event, *, seen_count: int | None = None) -> list[Entry]:
    """Withdraw all who have not checked in, so that their places go to those who wait and are here."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event):
        refuse_after_registration(event)
        if not event.takes_check_ins:
            raise ActionRefusedError(gettext("Check-in is not open."), "check_in_closed")
        absent = event.entries.absent()
        removed = list(absent)
        if seen_count not in (None, len(removed)):
            why = gettext("Entries not checked in are now %(count)s, not %(seen)s. Nobody was removed.")
            raise ActionRefusedError(why % {"count": len(removed), "seen": seen_count}, "stale")
        if removed:
            absent.active().update(withdrawn_at=timezone.now())
            take_back_messages(event, event.players.filter(entry__in=absent))
            absent.update(status=Entry.Status.WITHDRAWN)
            labels = [entry.label for entry in removed]
            record(event, actor, ABSENT_REMOVED, ", ".join(labels[:10]), before=labels)
            fill_places(event)
        return removed


def update_entry(
    actor: User,
    entry: Entry,
    *,
    name: str | None = None,
    club: str | None = None,
    awarded_byes: int | None = None,
    answer: str | None = None,
) -> None:
    """Edit an entry. None leaves a value as it is. Awarded byes apply to the rounds not yet paired."""
    event = entry.event
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event, entry):
        if awarded_byes is not None and awarded_byes > MAX_ROUNDS:
            raise ActionRefusedError(
                gettext("At most %(limit)s awarded byes.") % {"limit": MAX_ROUNDS}, "too_many_byes"
            )
        label = entry.label
        if answer is not None:
            update_player(actor, entry.players.all()[0], answers=as_text_answer(event, answer))
        values = {"name": name and one_line(name), "club": club and one_line(club), "awarded_byes": awarded_byes}
        if name is not None:
            check_name(one_line(name))
        changes = update_fields(entry, {key: value for key, value in values.items() if value is not None})
        if not changes:
            return
        record(event, actor, EDITED, label, before=changes["before"], after=changes["after"], entries=[entry])
        if "name" in changes["after"]:
            if event.team_size == 1:
                follow_name(entry.players.get(), entry.name)
            rename_entry(entry, entry.name)
            show_new_name(entry)


def update_player(
    actor: User,
    player: Player,
    *,
    name: str | None = None,
    email: str | None = None,
    real_name: str | None = None,
    answers: Answers | None = None,
) -> None:
    """A lone player's name is their entry's too."""
    event = player.event
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event, player):
        if email is not None and update_fields(player, {"email": email.strip().lower()}):
            record(event, actor, PLAYER_EDITED, player, after={"email_changed": True}, entries=[player.entry])
        _store_details(actor, player, real_name, answers, by_staff=True)
        if name is not None and event.team_size == 1:
            update_entry(actor, player.entry, name=name)
        elif name is not None:
            check_name(one_line(name))
            follow_name(event.players.get(pk=player.pk), one_line(name))
            if changes := update_fields(player, {"name": one_line(name)}):
                record(event, actor, PLAYER_EDITED, player.entry, before=changes["before"], after=changes["after"])
                live.refresh(event, everyone=True)  # The opponents' seats name each player.


def update_own_details(
    actor: User,
    player: Player,
    *,
    name: str | None = None,
    real_name: str | None = None,
    answers: Answers | None = None,
) -> None:
    """A player changes their public name, until round 1, or their real name and answers. None leaves one as it is."""
    with event_locked(event := player.event, player):
        if player.user_id != actor.pk:
            raise PermissionDenied
        if name is not None and (name := one_line(name)) != player.name:
            if event.has_started:
                raise ActionRefusedError(gettext("The event has started: ask the desk to change your name."), "started")
            real_name = names_to_register(actor, event, name, real_name or player.real_name)[1]
            check_name(name)
            follow_name(event.players.get(pk=player.pk), name)
            rename_own_player(actor, player, name)
        _store_details(actor, player, real_name, answers, by_staff=False)
        # A consent can always be taken back. The desk then sees that it is missing.
        refuse_unanswered(unanswered_by(player).filter(pk__in=list(answers or ())).exclude(kind=Question.Kind.CHECKBOX))


def _store_details(
    actor: User, player: Player, real_name: str | None, answers: Answers | None, *, by_staff: bool
) -> None:
    """The log says that they changed, and not to what: they must go when their player deletes their account."""
    changed = {
        "real_name_changed": real_name is not None and update_fields(player, {"real_name": one_line(real_name)}),
        "answer_changed": store_answers(player.event, [(player, answers or {})], by_staff=by_staff),
    }
    if after := {what: True for what, is_changed in changed.items() if is_changed}:
        record(player.event, actor, PLAYER_EDITED, player, after=after, entries=[player.entry])


@receiver(organisation_edited)
def follow_organisation_name(organisation: Organisation, **_sent: object) -> None:
    """An entry's confirmation gives it as the place of an event without a venue."""
    live.outdate_events(organisation)


@receiver(account_renamed)
def follow_account_name(user: User, old_name: str, **_sent: object) -> None:
    """Rename the account's players in events that have not started, unless staff gave them another name."""
    players = user.players.filter(name=old_name, event__status=Event.Status.REGISTRATION)
    for player in players.select_related("event").order_by("event_id"):
        with event_locked(event := player.event, player):
            if event.status == Event.Status.REGISTRATION and player.name == old_name:
                rename_own_player(user, player, one_line(user.name))
    for profile in user.profiles.filter(name=old_name).order_by("organisation_id"):
        rename_profile(profile, user.name)
