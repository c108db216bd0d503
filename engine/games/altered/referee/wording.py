"""Says an effect in English and French, for questions, buttons and the log. The card beside it has the details."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from engine.games.altered import vocabulary as v
from engine.games.altered.tokens import FRENCH_NAMES
from engine.text import Text, join, plural


def _names(listed: str) -> dict[str, Text]:
    return {pair.split("=")[0].lower(): Text(*pair.split("=")) for pair in listed.split(", ")}


NAMES = _names(
    "Forest=Forêt, Mountain=Montagne, Water=Eau, Anchored=Ancré, Asleep=Endormi, Fleeting=Fugace, Boosted=Boosté, "
    "Character=Personnage, Spell=Sort, Permanent=Permanent, Landmark=Repère, Gear=Équipement, Hero=Héros, Token=Jeton, "
    "Tough=Coriace, Gigantic=Gigantesque, Defender=Défenseur, Eternal=Éternel, Seasoned=Aguerri, Plant=Plante, "
    "Artist=Artiste, Song=Chant, Soldier=Soldat, Bureaucrat=Bureaucrate, Adventurer=Aventurier, Companion=Compagnon, "
    "Apprentice=Apprenti, Boon=Bienfait, Citizen=Citoyen, Deity=Divinité, Disruption=Perturbation, Druid=Druide, "
    "Elemental=Élémentaire, Engineer=Ingénieur, Fairy=Fée, Leviathan=Léviathan, Maneuver=Manœuvre, Messenger=Messager, "
    "Ore=Minerai, Rogue=Roublard, Sap=Sève, Scholar=Érudit, Scientist=Scientifique, Spirit=Esprit, Trainer=Entraîneur, "
    "Hand Cost=Coût de Main, Reserve Cost=Coût de Réserve, Base Cost=Coût de Base"
)
COUNTERS = _names(
    "Boost=Boost, Counter=Marqueur, Kelon=Kélon, Scrap=Ferraille, Heroism=Héroïsme, Performance=Performance, "
    "Trial=Épreuve, Sap=Sève, Food=Nourriture, Morale=Moral, Arcane=Arcane, Quest=Quête, Move=Mouvement"
) | {terrain: NAMES[terrain] for terrain in v.TERRAINS}
_AND, _OR, _THEN = Text(" and ", " et "), Text(" or ", " ou "), Text(", then ", ", puis ")
_THAT_CARD = Text("that card", "la carte concernée")
_PRONOUNS = {
    "me": Text("this card", "cette carte"),
    "we": Text("both cards", "les deux cartes"),
    "rest": Text("the other cards", "les autres cartes"),
}
_SYMBOLS = {"j": Text("arrival", "d’arrivée"), "h": Text("hand", "de main"), "r": Text("Reserve", "de Réserve")}
_PLACES = {
    "reserve": Text("in Reserve", "en Réserve"),
    "hand": Text("from the hand", "de la main"),
    "shown": Text("among those shown", "parmi celles montrées"),
}
_MOVES = {
    "sacrifice": Text("sacrifice {x}", "sacrifier {x}"),
    "draw": Text("draw {x}", "piocher {x}"),
    "discard": Text("discard {x}", "défausser {x}"),
    "reserve": Text("put {x} in Reserve", "mettre {x} en Réserve"),
    "hand": Text("put {x} in its owner’s hand", "mettre {x} dans la main de son propriétaire"),
    "deck": Text("put {x} in its owner’s deck", "mettre {x} dans le deck de son propriétaire"),
    "mana": Text("put {x} in Mana", "mettre {x} en Mana"),
    "expedition": Text("put {x} in an Expedition", "mettre {x} dans une Expédition"),
}
_VERBS = {
    "augment": Text("augment {x}", "amplifier {x}"),
    "double": Text("double the boosts on {x}", "doubler les boosts sur {x}"),
    "switch": Text("move {x} to the other Expedition", "déplacer {x} dans l’autre Expédition"),
    "defect": Text("move {x} to the facing Expedition", "déplacer {x} dans l’Expédition d’en face"),
    "take": Text("take control of {x}", "prendre le contrôle sur {x}"),
    "bring": Text("move {x} to this card’s Expedition", "amener {x} dans l’Expédition de cette carte"),
    "swap boosts": Text("exchange their boosts", "échanger leurs boosts"),
    "subtypes": Text("gain its subtypes", "gagner ses sous-types"),
    "reveal": Text("reveal {x}", "révéler {x}"),
    "look": Text("look at {x}", "regarder {x}"),
    "roll": Text("roll a die", "lancer un dé"),
    "after you": Text("end the turn without passing", "finir le tour sans passer"),
    "pass": Text("pass", "passer"),
    "win": Text("win the game", "gagner la partie"),
    "become first": Text("become the first player", "devenir Premier Joueur"),
    "receive gift": Text("receive the same Gift", "recevoir le même Don"),
    "nothing": Text("be the target", "être la cible"),
    "instead": Text("let it replace what would happen", "remplacer ainsi ce qui devait arriver"),
}
_PLAYERS = {
    "each": Text("each player", "chaque joueur"),
    "each from you": Text("each player", "chaque joueur"),
    "opponent": Text("the opponent", "l’adversaire"),
    "target": Text("a player", "un joueur"),
}
_DURATIONS = {
    "turn": Text("this turn", "ce tour-ci"),
    "afternoon": Text("this Afternoon", "cet Après-midi"),
    "day": Text("today", "aujourd’hui"),
}


def name(word: str) -> Text:
    return NAMES.get(word) or Text.same(word.title())


def token_name(english: str) -> Text:
    return Text(english, FRENCH_NAMES.get(english, english))


def terrains(listed: Iterable[str]) -> Text:
    return _terrains(*listed)


@lru_cache(maxsize=64)
def _terrains(*listed: str) -> Text:
    return join((NAMES[terrain] for terrain in listed), _AND)


def totals(found: Mapping[str, int]) -> Text:
    return _totals(*found.items())


@lru_cache(maxsize=4096)
def _totals(*found: tuple[str, int]) -> Text:
    return join((Text.same("{name}\xa0{n}").format(name=NAMES[terrain], n=n) for terrain, n in found), " · ")


@lru_cache(maxsize=1024)
def counters(count: v.Amount | None, kind: str) -> Text:
    one, many = Text("{n} {kind}counter", "{n} marqueur{kind}"), Text("{n} {kind}counters", "{n} marqueurs{kind}")
    if kind == "boost":
        one, many = Text.same("{n} boost"), Text.same("{n} boosts")
    label = COUNTERS.get(kind) or Text.same(kind.title())
    spaced = Text(f"{label.en} ", f" {label.fr}") if kind else Text.same("")
    if not isinstance(count, int):
        return many.format(n=Text("some", "des"), kind=spaced)
    return plural(count, one, many).format(n=count, kind=spaced)


@lru_cache(maxsize=4096)
def summary(effects: v.Effects) -> Text:
    """Say effects as one sentence, such as “Draw a card.”"""
    said = _sequence(effects)
    return Text(*(f"{words[:1].upper()}{words[1:]}." for words in (said.en, said.fr)))


@lru_cache(maxsize=4096)
def purpose(effects: v.Effects) -> Text:
    what = getattr(effects[0], "what", None)
    if isinstance(what, v.Pick) and what.least == 0:
        return permission(effects)
    return Text("You must {x}.", "Vous devez {x}.").format(x=_sequence(effects))


@lru_cache(maxsize=4096)
def permission(effects: v.Effects) -> Text:
    return Text("You may {x}.", "Vous pouvez {x}.").format(x=_sequence(effects))


@lru_cache(maxsize=4096)
def offer(effects: v.Effects) -> Text:
    return Text("Do you want to {x}?", "Voulez-vous {x} ?").format(x=_sequence(effects))


def _sequence(effects: v.Effects) -> Text:
    if len(effects) > 1 and isinstance(effects[0], v.Cost):
        return Text("{a} to {b}", "{a} pour {b}").format(a=_effect(effects[0]), b=_sequence(effects[1:]))
    # The results of a die are left to the card's text.
    told = [effect for effect in effects if effect != v.INSTEAD and not _is_a_result(effect)]
    said = join(map(_effect, told or effects), _THEN)
    return Text("{x} instead", "{x} à la place").format(x=said) if v.INSTEAD in effects[1:] else said


def _is_a_result(effect: v.Effect) -> bool:
    tests = v.walk(effect.condition) if isinstance(effect, v.If) else ()
    return any(isinstance(test, v.Compare) and test.left == "result" for test in tests)


def _kinds(test: v.Condition) -> list[str]:
    if isinstance(test, v.AnyOf):
        return [word for part in test.of for word in _kinds(part)]
    silent = ("other", "countered", "exhausted", "zero here")
    return [test.word] if isinstance(test, v.Is) and test.word not in silent else []


def _cards(cards: v.Cards, several: bool) -> Text:
    """Name cards, without an article. The French noun is always “carte”, so nothing has to agree with a type."""
    if cards.places and cards.places[0].zone == "mana":
        return Text("Mana Orbs", "Orbes de Mana") if several else Text("Mana Orb", "carte de votre Mana")
    kinds = [join(map(name, words), _OR) for test in cards.tests if (words := _kinds(test))]
    *adjectives, noun = [kind.en for kind in kinds] or ["card"]
    english = " ".join([*adjectives, f"{noun.replace(' or', 's or')}s" if several else noun])
    parts = [Text(english, " ".join(["cartes" if several else "carte", *(kind.fr for kind in kinds[::-1])]))]
    for test in cards.tests:
        if isinstance(test, v.Compare) and isinstance(test.left, v.Value) and test.left.name in NAMES:
            bound = Text("or less", "ou moins") if test.sign == "<=" else Text("or more", "ou plus")
            limit = test.right if isinstance(test.right, int) else "X"
            parts.append(Text("with {a} {n} {b}", "de {a} {n} {b}").format(a=NAMES[test.left.name], n=limit, b=bound))
    if len(cards.places) == 1 and cards.places[0].zone in _PLACES:
        parts.append(_PLACES[cards.places[0].zone])
    said = join(parts, " ")
    return join([said, _cards(cards.also, several)], _OR) if cards.also else said


def _what(what: v.Ref | v.Expeditions) -> Text:
    match what:
        case v.Expeditions(pick=0):
            return Text("the Expedition concerned", "l’Expédition concernée")
        case v.Expeditions(pick=count):
            return plural(
                count, Text("an Expedition", "une Expédition"), Text("{n} Expeditions", "{n} Expéditions")
            ).format(n=count)
        case v.Top(count):
            one = Text("the top card of the deck", "la première carte du deck")
            return plural(count, one, Text("the top {n} cards", "les {n} premières cartes")).format(n=count)
        case v.Cards():
            return Text("each {x}", "chaque {x}").format(x=_cards(what, False))
        case v.Pick(cards, _, 1):
            said = _cards(cards, False)
            return Text(f"{'an' if said.en[0] in 'AEIO' else 'a'} {said.en}", f"une {said.fr}")
        case v.Pick(cards, least, int() as most):
            several = Text.same("{n} {x}") if least else Text("up to {n} {x}", "jusqu’à {n} {x}")
            return several.format(n=most, x=_cards(cards, True))
        case v.Pick(cards):
            return Text("some {x}", "des {x}").format(x=_cards(cards, True))
    return _PRONOUNS.get(str(what), _THAT_CARD)


def _effect(effect: v.Effect) -> Text:
    x = _what(effect.what) if hasattr(effect, "what") and not isinstance(effect, v.Adjust) else None
    give, take = Text("give {a} to {x}", "donner {a} à {x}"), Text("remove {a} from {x}", "retirer {a} à {x}")
    match effect:
        case v.Select():
            return Text("choose {x}", "choisir {x}").format(x=x)
        case v.Move(_, to, how):
            return _MOVES.get(how, _MOVES[to]).format(x=x)
        case v.Gain(_, amount, kind):
            return give.format(a=counters(amount, kind), x=x)
        case v.Lose(_, amount, kind):
            return take.format(a=counters(amount, kind), x=x)
        case v.Spend(_, amount, kind):
            return Text("spend {a} from {x}", "dépenser {a} sur {x}").format(a=counters(amount, kind), x=x)
        case v.Distribute(amount):
            return Text("share out {a}, one by one", "répartir {a}, un par un").format(a=counters(amount, "boost"))
        case v.Status(_, "exhausted", on):
            return (Text("exhaust {x}", "épuiser {x}") if on else Text("ready {x}", "redresser {x}")).format(x=x)
        case v.Status(_, status, on):
            return (give if on else take).format(a=NAMES[status], x=x)
        case v.Act(verb) | v.Do(verb):
            return _VERBS[verb].format(x=x)
    return _players_effect(effect, x)


def _players_effect(effect: v.Effect, x: Text | None) -> Text:
    match effect:
        case v.Exchange(first, second):
            return Text("exchange {a} for {b}", "échanger {a} contre {b}").format(a=_what(first), b=_what(second))
        case v.Draw(amount):
            many = Text("draw {n} cards", "piocher {n} cartes").format(n=amount if isinstance(amount, int) else "X")
            return Text("draw a card", "piocher une carte") if amount == 1 else many
        case v.Resupply(exhausted):
            return Text("resupply exhausted", "ravitailler épuisé") if exhausted else Text("resupply", "ravitailler")
        case v.Create(token, amount) if token:
            count = amount if isinstance(amount, int) else "X"
            text = plural(
                1 + (count != 1),
                Text("create {n} {a} token", "créer {n} jeton {a}"),
                Text("create {n} {a} tokens", "créer {n} jetons {a}"),
            )
            return join([text.format(n=count, a=token_name(token.name)), *_site(effect.where)], " ")
        case v.Play(_, less, free):
            price = Text(" for {n} less", " pour {n} de moins").format(n=less) if less else Text.same("")
            return Text("play {x}{a}", "jouer {x}{a}").format(
                x=x, a=Text(" for free", " gratuitement") if free else price
            )
        case v.Activate(_, symbol):
            return Text("activate the {a} abilities of {x}", "activer les capacités {a} sur {x}").format(
                a=_SYMBOLS[symbol], x=x
            )
    return _adventure_effect(effect)


def _adventure_effect(effect: v.Effect) -> Text:
    match effect:
        case v.Advance(where, regions):
            text = (
                Text("move {x} forward", "faire avancer {x}")
                if regions > 0
                else Text("move {x} back", "faire reculer {x}")
            )
            return text.format(x=_what(where))
        case v.Ascend(where):
            return Text("have {x} ascend", "élever {x}").format(x=_what(where))
        case v.Marker("move"):
            return Text("move a Terrain Marker to this region", "amener un Marqueur de Terrain sur cette région")
        case v.Marker():
            return Text("place a Terrain Marker", "placer un Marqueur de Terrain")
        case v.Pay(amount, chosen):
            return Text("pay {n}", "payer {n}").format(n="X" if chosen else amount)
        case v.Adjust("result", amount):
            return Text("add {n} to the result", "ajouter {n} au résultat").format(n=amount)
        case v.Adjust():
            return Text("move one more region", "avancer d’une région de plus")
        case v.Lasting(passive, duration):
            return Text.same("{a} {b}").format(a=_lasting(passive), b=_DURATIONS[duration])
    return _composite(effect)


def _site(where: v.Expeditions | v.Place | None) -> list[Text]:
    if isinstance(where, v.Expeditions) and where.side in ("hero", "companion"):
        return [Text("in a {a} Expedition", "dans une Expédition {a}").format(a=NAMES[where.side])]
    if where == v.Expeditions("any", "you"):
        return [Text("in each of your Expeditions", "dans chacune de vos Expéditions")]
    return []


def _lasting(passive: v.Passive) -> Text:
    match passive:
        case v.OnPlay(v.Cards() as cards, _, change, _, _, rule, perks):
            card = Text("the next {x} played", "la prochaine {x} jouée").format(x=_cards(cards, False))
            if rule == "free":
                return Text("pay nothing for {x}", "ne rien payer pour {x}").format(x=card)
            if isinstance(change, int) and change:
                sign = Text("less", "de moins") if change < 0 else Text("more", "de plus")
                return Text("pay {n} {a} for {x}", "payer {n} {a} pour {x}").format(n=abs(change), a=sign, x=card)
            if perks:
                said = _sequence(perks)
                return Text(said.en.replace(_THAT_CARD.en, card.en, 1), said.fr.replace(_THAT_CARD.fr, card.fr, 1))
        case v.Grant(what, keyword):
            return Text("give {a} to {x}", "donner {a} à {x}").format(a=name(keyword), x=_what(what))
        case v.Block():
            return Text("keep the Expedition from moving forward", "empêcher l’Expédition d’avancer")
    return Text("apply the card’s effect", "appliquer l’effet de la carte")


def _composite(effect: v.Effect) -> Text:
    match effect:
        case v.If(_, then, otherwise):
            said = join([_sequence(branch) for branch in (then, otherwise) if branch], _OR)
            return Text("{x} (on a condition)", "{x} (sous condition)").format(x=said)
        case v.May(effects):
            return Text("{x} (optional)", "{x} (facultatif)").format(x=_sequence(effects))
        case v.Cost(effects):
            return join(map(_effect, effects), _AND)
        case v.By(who, effects):
            player = _PLAYERS.get(who, Text("that player", "ce joueur"))
            return Text("have {a} {x}", "demander à {a} ceci : {x}").format(a=player, x=_sequence(effects))
        case v.Choose(modes):
            return join(map(_sequence, modes), _OR)
        case v.Later("rest", effects):
            return Text("{x} after Rest", "{x} après le Repos").format(x=_sequence(effects))
        case v.Repeat(_, effects) | v.ForEach(_, effects) | v.Later(_, effects):
            return _sequence(effects)
    raise TypeError(effect)
