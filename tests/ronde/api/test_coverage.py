"""What a page can do, the API can do."""

import ast
import inspect
from importlib import import_module

from django.conf import settings

from accounts.models import User
from ronde import SITE_PACKAGES as APPS

A_STEP = "A step of other actions, which have endpoints."
WITHOUT_ENDPOINT = {
    "accounts.actions.personal_data.obstacles_to_deletion": "It writes nothing.",
    "accounts.actions.organisations.send_invitation": A_STEP,
    "accounts.actions.organisations.take_role": A_STEP,
    "tournaments.actions.registration.add_walk_ins": "A short form of add_entries.",
    "tournaments.actions.announcements.stop_mail": "The link in a mail; set_own_mail has the endpoint.",
    "tournaments.actions.events.use_picture": A_STEP,
    "tournaments.actions.copies.copy_parts": A_STEP,
    "tournaments.actions.copies.parts_of": "It writes nothing.",
    "shop.actions.repeats.planned_occurrences": "It writes nothing.",
    "tournaments.actions.mailings.set_news_by_link": "The link in a mail; set_own_news has the endpoint.",
    "payments.actions.credit.follow_merge": A_STEP,
    "payments.actions.credit.follow_undone_merge": A_STEP,
    "tournaments.actions.latecomers.seat_latecomer": A_STEP,
    "tournaments.actions.latecomers.bring_back": A_STEP,
    "tournaments.actions.stages.close_stage": A_STEP,
    "tournaments.actions.results.refuse_unless_may_correct": "It writes nothing.",
    "tournaments.actions.reports.accept_in_turns": A_STEP,
    "tournaments.actions.registration.folded": "It writes nothing.",
    "tournaments.actions.registration.names_to_register": "It writes nothing.",
    "tournaments.actions.registration.rename_own_player": A_STEP,
    "online.actions.uniques.find_unique": "It writes nothing.",
    "payments.actions.online.try_to_reconcile": "It only records what Stripe says, as the periodic task does.",
    "scheduling.actions.rounds.set_round_days": A_STEP,
    "decklists.actions.lists.save_list": A_STEP,
    "judging.actions.effects.apply_to_entry": A_STEP,
    "judging.actions.floor.grant_extension": "A step of other actions; extend_match has the endpoint.",
}


def files_of(app, folder):
    """A small app has one module in place of a folder."""
    return [*(settings.BASE_DIR / app).glob(f"{folder}.py"), *(settings.BASE_DIR / app / folder).glob("[a-z]*.py")]


def module_at(path):
    return import_module(".".join(path.relative_to(settings.BASE_DIR).with_suffix("").parts))


def actions_used_in(folder):
    """The dotted names of the action functions that the modules of each app's `folder` refer to."""
    used = set()
    for path in (path for app in APPS for path in files_of(app, folder)):
        names = vars(module_at(path))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Attribute(value=ast.Name(id=name), attr=attribute) if inspect.ismodule(names.get(name)):
                    used.add(dotted(getattr(names[name], attribute, None)))
                case ast.Name(id=name):
                    used.add(dotted(names.get(name)))
    return used - {None}


def dotted(thing):
    if inspect.isfunction(thing) and ".actions" in thing.__module__ and not thing.__name__.startswith("_"):
        return f"{thing.__module__}.{thing.__name__}"
    return None


def actions_with_an_actor():
    modules = (module_at(path) for app in APPS for path in files_of(app, "actions"))
    functions = {each for module in modules for each in vars(module).values() if dotted(each)}
    return {dotted(each) for each in functions if each.__annotations__.get("actor") is User}


def writes(name):
    """Pages also ask the action modules questions."""
    return not name.rpartition(".")[2].startswith(("is_", "may_", "refuse_", "restorable_"))


def test_every_action_has_an_endpoint_or_a_reason():
    actions = actions_with_an_actor() | set(filter(writes, actions_used_in("views")))
    served = actions_used_in("api")
    assert len(served) > 100
    assert sorted(actions - served - WITHOUT_ENDPOINT.keys()) == []
    assert served & WITHOUT_ENDPOINT.keys() == set()
