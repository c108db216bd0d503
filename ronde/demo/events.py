from django.db import transaction

from accounts.models import Organisation, Role, User
from ronde.demo.people import PLAYER, create_people
from tournaments.actions.events import create_event
from tournaments.actions.registration import add_walk_ins, register


def demo_is_ready() -> bool:
    return User.objects.exists()


@transaction.atomic
def prepare_demo() -> None:
    people = create_people()
    owner = people[Role.OWNER]
    event = create_event(owner, Organisation.objects.get(), name="Demo: Modern", game_key="magic", format_key="modern")
    register(people[PLAYER], event)
    add_walk_ins(owner, event, [f"Demo {number}" for number in range(1, 12)])
