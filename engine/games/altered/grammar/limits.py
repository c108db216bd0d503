"""Refuses abilities that are good English but that the referee would not carry out as they are written."""

from msgspec.structs import astuple

from engine.games.altered import vocabulary as v

_OWN_RULES = ("scout", "also ", "rests on first day")
"""They are read off the card once, so they can have no condition."""


def is_playable(ability: v.Ability) -> bool:
    lasting = [node.passive for node in v.walk(ability) if isinstance(node, v.Lasting)]
    if any(_is_own(passive) or not _is_applicable(passive) for passive in lasting):
        return False
    if not _has_its_die(ability):
        return False
    match ability:
        case v.Reaction(trigger, _, condition, times):
            return not _asks((trigger, condition, times))
        case v.QuickAction(cost, _, condition):
            return not _asks(condition) and all(map(_is_a_cost, cost))
        case v.Static(passive, condition):
            fixed = _is_own(passive) and not isinstance(passive, v.OnPlay)
            return not _asks(condition) and _is_applicable(passive) and not (fixed and condition)
    return True


def _has_its_die(ability: v.Ability) -> bool:
    """Whether an ability that reads a die's result also rolls one, or reacts to a roll."""
    nodes = list(v.walk(ability))
    reads = any("result" in astuple(node) for node in nodes)
    rolled = any(isinstance(node, v.Trigger) and node.event in ("roll", "rolled") for node in nodes)
    return not reads or rolled or v.Do("roll") in nodes


def _asks(part: object) -> bool:
    """Whether it needs a choice, which only an effect can ask for."""
    return any(
        isinstance(node, v.Pick) or getattr(node, "pick", 0) or getattr(node, "who", "") == "target"
        for node in v.walk(part)
    )


def _is_a_cost(effect: v.Effect) -> bool:
    return isinstance(effect, v.Pay | v.Spend | v.Move | v.Status | v.If)


def _is_own(passive: v.Passive) -> bool:
    """Whether it is about playing the card that has it."""
    match passive:
        case v.Rule(name):
            return name.startswith(_OWN_RULES)
        case v.OnPlay(what):
            return what == "me"
    return isinstance(passive, v.Option) or (isinstance(passive, v.Grant) and passive.keyword == "cooldown")


def _is_applicable(passive: v.Passive) -> bool:
    match passive:
        case v.Grant(what, keyword, amount):
            return what == "me" or (isinstance(what, v.Cards) and keyword != "cooldown" and not _asks((what, amount)))
        case v.GrantAbility(what, abilities):
            given = all(isinstance(ability, v.Reaction | v.QuickAction) for ability in abilities)
            return given and (what == "me" or (isinstance(what, v.Cards) and not _asks(what)))
        case v.Replace(trigger):
            return not _asks(trigger) and (
                trigger.event != "gain" or trigger.detail in ("anchored", "asleep", "fleeting")
            )
        case v.OnPlay(what, who, change):
            return who != "target" and not _asks((what, change))
        case v.Option():
            return True
    return not _asks(passive)
