"""Turn written lines into cards. A title, a remark or an unknown name gets a problem that says so."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from engine.cards.card import Card, Rank, name_key
from engine.cards.catalogue import Catalogue
from engine.decks.deck import MAIN, SIDEBOARD, DeckLine
from engine.decks.listing import OUTSIDE, TOKENS, UNPLACED, Listing
from engine.decks.matching import Match, match_all
from engine.decks.problems import Choice, Problem, Severity
from engine.errors import InputError
from engine.text import Text, join

_MISSPELT = 85
_NAMES_ONLY = 15
_PROSE = re.compile(r".*[:.!?,]|.*(?:https?://|www\.|@).*|(?:\S+\s+){8}.*|[\W\d]*")
_VERB = re.compile(r"\b(?:are|is|was|were|will|have|has|sont|sera|seront|ont|viennent|viendront)\b")
_MOST_LIKELY = 99

NOT_A_LIST = Text(
    "This is not a decklist. Write one card a line, with its quantity first.",
    "Ce texte n’est pas une liste de deck. Écrivez une carte par ligne, précédée de sa quantité.",
)
_ONLY_A_LINK = Text(
    "This is a link, not a list. Open it, export the deck as text, and paste that text.",
    "Ceci est un lien, pas une liste. Ouvrez-le, exportez le deck en texte, puis collez ce texte.",
)

SECOND_NAME = "second_name"
"""The code of the note on a line whose card was found by what follows “//”."""
_MOST_SUGGESTED = 40
_FEW_BARE = 3
_NO_CATALOGUE = Text(
    "This game’s cards have not been imported, so the names could not be checked.",
    "Les cartes de ce jeu n’ont pas été importées : les noms n’ont pas pu être vérifiés.",
)
_UNKNOWN = Text("“{name}” is not in the catalogue.", "« {name} » ne figure pas dans le catalogue.")
_UNKNOWN_NEAR = Text(
    "“{name}” is not in the catalogue. Did you mean {near}?",
    "« {name} » ne figure pas dans le catalogue. Vouliez-vous dire {near} ?",
)
_AMBIGUOUS = Text(
    "“{name}” names several cards: {cards}. Which one is it?",
    "« {name} » désigne plusieurs cartes : {cards}. De laquelle s’agit-il ?",
)
_READ_AS = Text("“{name}” was read as {card}.", "« {name} » a été lu comme {card}.")
_BY_PRINTING = Text(
    "“{name}” is not in the catalogue; its set and number are those of {card}.",
    "« {name} » ne figure pas dans le catalogue ; son extension et son numéro sont ceux de {card}.",
)
_REMARK = Text(
    "“{name}” was taken for a title or a remark. If it is a card, put its quantity before it.",
    "« {name} » a été pris pour un titre ou une remarque. Si c’est une carte, faites-la précéder de sa quantité.",
)
_COUNTED_ONCE = Text(
    "{name} has no quantity and was counted once.",
    "{name} n’a pas de quantité et a été compté une fois.",
)
_OUTSIDE = Text(
    "{name} is listed outside the deck and is not registered.", "{name} figure hors du deck et n’est pas enregistré."
)
_NO_COPY = Text(
    "{name} has a quantity of 0 and is not registered.", "{name} a une quantité de 0 et n’est pas enregistré."
)


def refuse_prose(matches: Sequence[Match], empty: bool) -> None:
    if any(match.written.counted and match.is_known for match in matches):
        return
    plain = [match for match in matches if not _reads_as_prose(match)]
    likely = [match for match in matches if match.is_known] + [one for one in plain if one.written.counted]
    if len(likely) * 2 > len(matches) or (empty and len(plain) >= max(_NAMES_ONLY, 0.9 * len(matches))):
        return
    is_link = len(matches) == 1 and re.match(r"https?://|www\.", matches[0].written.name)
    raise InputError(_ONLY_A_LINK if is_link else NOT_A_LIST)


def _reads_as_prose(match: Match) -> bool:
    """Whether a line is a sentence, such as “3 friends are coming” or “404 Not Found”."""
    words = match.typed
    return bool(_PROSE.fullmatch(words) or _VERB.search(words)) or match.reading.quantity > _MOST_LIKELY


def find_remarks(matches: Sequence[Match], near: Mapping[str, Sequence[str]]) -> set[int]:
    """Return the indexes of the titles and remarks. In doubt a line is an unknown card, which a judge sees."""
    counted = [match for match in matches if match.written.counted]
    known = [match.written.counted for match in matches if match.candidates]
    has_quantities = len(counted) * 2 >= len(matches) or sum(known) * 2 > len(known)
    listed = {card.key for match in counted for card in match.cards}
    counts_singles = any(match.reading.quantity == 1 for match in counted)

    def is_named_after_a_card(index: int, match: Match) -> bool:
        """A deck is often named after one of its cards or half of one (“Burn”), and so is a heading (“Sacrifice”)."""
        first, below = match.candidates[0], [one.written for one in matches[index + 1 : index + 2]]
        heads = index > 0 and counts_singles and any(one.counted and one.block == match.written.block for one in below)
        return heads or first.card.key in listed or first.spelling.rank >= Rank.PART

    def is_remark(index: int, match: Match) -> bool:
        written = match.written
        is_misspelt = is_misspelling(written.name, near.get(written.name, ()))
        if written.counted or match.printed:
            return False
        if match.candidates:
            return has_quantities and written.apart and is_named_after_a_card(index, match)
        if is_misspelt and not (has_quantities and index == 0):
            return False
        if has_quantities:
            return written.apart or written.quantity > 1 or bool(_PROSE.fullmatch(written.name))
        return written.name.endswith(":")

    return {index for index, match in enumerate(matches) if is_remark(index, match)}


def is_misspelling(name: str, near: Sequence[str]) -> bool:
    return bool(near) and len(name) > 8 and fuzz.ratio(name_key(name), name_key(near[0])) >= _MISSPELT


def resolve(listing: Listing, catalogue: Catalogue) -> tuple[list[DeckLine], list[Problem]]:
    """Find each line's card, with one look-up for the list and one more for suggestions."""
    matches = match_all(listing.cards, catalogue)
    empty = not any(match.is_known for match in matches) and catalogue.is_empty()
    refuse_prose(matches, empty)
    matches, problems = _leave_out(matches)
    unknown = list(dict.fromkeys(match.written.name for match in matches if not match.candidates))
    unknown = [name for name in unknown if name][:_MOST_SUGGESTED]
    near = catalogue.suggest(unknown) if unknown and not empty else {}
    remarks = find_remarks(matches, near)
    if matches and len(remarks) == len(matches):
        raise InputError(NOT_A_LIST)
    lines = []
    for index, match in enumerate(matches):
        if index in remarks:
            problems.append(_note("ignored_line", _REMARK.format(name=match.written.name[:80]), match))
            continue
        card, problem = _identify(match, near.get(match.written.name, ()), listing)
        name = card.name if card else match.typed
        block = match.written.block
        lines.append(DeckLine(match.written.section, match.reading.quantity, name, card, match.written.line, block))
        problems += [problem] if problem and not empty else []
    problems += _note_uncounted([match for index, match in enumerate(matches) if index not in remarks])
    if empty:
        problems.append(Problem("no_catalogue", _NO_CATALOGUE, Severity.UNVERIFIED))
    return _join_headed_blocks(lines, [matches[index] for index in remarks]), problems


def _note_uncounted(matches: Sequence[Match]) -> list[Problem]:
    """Note the few names without a quantity, since each may be the deck's title or an empty cell."""
    bare = [match for match in matches if not match.written.counted]
    if len(bare) > min(_FEW_BARE, len(matches) / 2):
        return []
    doubtful = (one for one in bare if one.candidates and one.written.section in (UNPLACED, MAIN, SIDEBOARD))
    return [
        _note("read_as", _COUNTED_ONCE.format(name=match.written.name), match)
        for match in doubtful
        if match.reading.quantity == 1
    ]


def _leave_out(matches: Sequence[Match]) -> tuple[list[Match], list[Problem]]:
    real_tokens = all(match.candidates for match in matches if match.written.section == TOKENS)
    # A lone token may well share a card's name.
    real_tokens = real_tokens and sum(match.written.section == TOKENS for match in matches) > 1
    kept, problems = [], []
    for match in matches:
        section = match.written.section
        if section == OUTSIDE or (section == TOKENS and not real_tokens):
            problems.append(_note("outside_deck", _OUTSIDE.format(name=match.typed), match))
        elif match.reading.quantity == 0:
            problems.append(_note("ignored_line", _NO_COPY.format(name=match.typed), match))
        else:
            kept.append(
                replace(match, written=replace(match.written, section=UNPLACED)) if section == TOKENS else match
            )
    return kept, problems


def _identify(match: Match, near: Sequence[str], listing: Listing) -> tuple[Card | None, Problem | None]:
    typed, cards, printed = match.written.name, match.cards, match.printed
    if len(cards) > 1:
        return None, _ask_which(match, listing)
    if cards:
        guessed = match.reading in match.written.after
        code = SECOND_NAME if typed.endswith(f" // {match.reading.name}") else "read_as"
        return cards[0], _note(code, _READ_AS.format(name=typed, card=cards[0].name), match) if guessed else None
    if printed and not (typed and match.written.references):
        return printed, None
    # A misspelt name beside a wrong number must not turn into another card.
    if printed and not (is_misspelling(typed, near) and near[0] not in (printed.name, *printed.names.values())):
        return printed, _note("read_as", _BY_PRINTING.format(name=typed, card=printed.name), match)
    message = (_UNKNOWN_NEAR if near else _UNKNOWN).format(name=match.typed, near=_either(near))
    choices = _rewrites(match, {name: name for name in near}, listing)
    line = match.written.line
    return None, Problem("unknown_card", message, Severity.UNVERIFIED, "", "", line, match.typed, (*near,), choices)


def _ask_which(match: Match, listing: Listing) -> Problem:
    typed, names = match.written.name, sorted(card.name for card in match.cards)
    answers = {name: name for name in names}
    for card in match.cards:
        language = next((language for language, name in card.names.items() if name == card.name), "")
        if language and name_key(card.name) == name_key(typed):
            answers[card.name] = f"{card.name} [lang:{language}]"
    message = _AMBIGUOUS.format(name=typed, cards=_either(names))
    choices = _rewrites(match, answers, listing)
    return Problem(
        "ambiguous_name", message, Severity.UNVERIFIED, "", "", match.written.line, typed, (*names,), choices
    )


def _either(names: Sequence[str]) -> Text:
    return join(names, Text(" or ", " ou "))


def _rewrites(match: Match, answers: Mapping[str, str], listing: Listing) -> tuple[Choice, ...]:
    number, typed = match.written.line, match.written.name
    line = listing.lines[number - 1] if 0 < number <= len(listing.lines) else ""
    if not typed or typed not in line:
        return ()
    return tuple(Choice(Text.same(label), number, line.replace(typed, name, 1)) for label, name in answers.items())


def _note(code: str, message: Text, match: Match) -> Problem:
    return Problem(code, message, Severity.NOTE, line=match.written.line)


def _join_headed_blocks(lines: list[DeckLine], remarks: Sequence[Match]) -> list[DeckLine]:
    """Join the blocks under a player's own headings (“Threats”, “Answers”), which are all the deck."""
    headed = {remark.written.block for remark in remarks if remark.written.apart} & {line.block for line in lines}
    if len(headed - {0}) < 2:
        return lines
    return [
        replace(line, block=line.block - sum(0 < block <= line.block for block in headed))
        if line.section in (UNPLACED, MAIN)
        else line
        for line in lines
    ]
