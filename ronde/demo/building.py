"""Builds the demo, and keeps it in step with the clock from one start to the next."""

from collections.abc import Callable
from datetime import timedelta

from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone

from accounts.models import Organisation
from decklists.models import AddedCard
from engine.text import Text
from notifications.models import OutboxMessage
from ronde.backups.automatic import take_snapshot
from ronde.demo.decks import add_demo_cards
from ronde.demo.events import LEAGUE, OPEN, PODS, STAGED, WEEKEND, stage_events
from ronde.demo.people import SHOP_SLUG, create_cast
from ronde.demo.staging import MINUTES_LEFT
from ronde.tasks import ask_for_a_backup
from tournaments.models import Event, League, Round, Weekend
from tournaments.signals import event_finished, round_published

LIFETIME = timedelta(days=1)

_PREPARING = Text("Preparing the demo…", "Préparation de la démo…")
_RENEWING = Text(
    "The demo is over a day old, so its events start afresh. The earlier ones are saved in {path}",
    "La démo a plus d’un jour : ses tournois repartent de zéro. Les précédents sont sauvegardés dans {path}",
)


def prepare_demo(say: Callable[[Text], None]) -> None:
    oldest = Event.objects.order_by("created_at").first()
    if oldest and (timezone.now() - oldest.created_at < LIFETIME or _holds_own_work()):
        _restart_ended_clocks()
        return
    say(_RENEWING.format(path=take_snapshot("demo")) if oldest else _PREPARING)
    # Otherwise each staged round would ask for a backup of its own.
    for signal in (round_published, event_finished):
        signal.disconnect(ask_for_a_backup)
    try:
        _build()
    finally:
        for signal in (round_published, event_finished):
            signal.connect(ask_for_a_backup)


def _holds_own_work() -> bool:
    """Whether somebody made an event, an organisation or a league, which staging the demo afresh would delete."""
    return (
        Event.objects.exclude(slug__in=STAGED).exclude(pod__queue__weekend__slug=WEEKEND).exists()
        or Weekend.objects.exclude(slug=WEEKEND).exists()
        or Organisation.objects.exclude(slug=SHOP_SLUG).exists()
        or League.objects.exclude(slug=LEAGUE).exists()
    )


@transaction.atomic
def _build() -> None:
    if Organisation.objects.exists():
        _forget_organisations()
    add_demo_cards()
    stage_events(create_cast())
    # Mail to made-up people would bury the site's address in the console.
    OutboxMessage.objects.all().delete()


def _forget_organisations() -> None:
    """Delete the demo's organisations with all that hangs from them. Accounts, imported cards and rulebooks stay."""
    site_wide = list(AddedCard.objects.filter(organisation=None))
    tables = [Organisation._meta.db_table]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables, allow_cascade=True))
    AddedCard.objects.bulk_create(site_wide)


def _restart_ended_clocks() -> None:
    now = timezone.now()
    current = Round.objects.filter(event__slug__in=(OPEN, PODS), event__status=Event.Status.RUNNING)
    current.filter(clock_ends_at__lt=now).update(clock_ends_at=now + timedelta(minutes=MINUTES_LEFT))
