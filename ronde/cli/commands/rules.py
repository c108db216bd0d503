"""`ronde rules`: import a rulebook, and show one of its rules."""

import argparse
from pathlib import Path

from engine.errors import InputError
from engine.folding import as_key
from engine.text import Text
from ronde.cli.console import ALL_WELL, Commands, complain, print_json, read_file, say

_IMPORTED = Text(
    "{game}, edition {edition}: {rules} numbered rules and headings, {terms} glossary entries.",
    "{game}, édition {edition} : {rules} règles et titres numérotés, {terms} entrées de glossaire.",
)
_REPLACED = Text(
    "It replaces the earlier import of this edition.", "Elle remplace l’import précédent de cette édition."
)
_REPEATED = Text(
    "These numbers appear twice; the second text stays under the rule above it: {numbers}",
    "Ces numéros figurent deux fois ; le second texte reste sous la règle qui le précède : {numbers}",
)
_NO_RULEBOOK = Text(
    "No rulebook of {game} is imported. Run: ronde rules import {key} FILE",
    "Aucun livret de règles de {game} n’est importé. Lancez : ronde rules import {key} FICHIER",
)
_NO_EDITION = Text(
    "There is no edition “{edition}”. The editions are: {known}.",
    "L’édition « {edition} » n’existe pas. Les éditions sont : {known}.",
)
_NO_RULE = Text(
    "There is no rule {number} in {game} ({known}).", "La règle {number} n’existe pas dans {game} ({known})."
)


def register(commands: Commands) -> None:
    parser = commands.add_parser("rules", help="import a rulebook, or show a rule")
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    importer = actions.add_parser("import", help="import a rulebook from a PDF or a text file")
    importer.add_argument("game", metavar="GAME", type=as_key)
    importer.add_argument("file", metavar="FILE", type=Path)
    importer.add_argument("--edition", default="", help="its name (default: the date that the book gives)")
    importer.set_defaults(run=run_import)
    shower = actions.add_parser("show", help="show a rule by its number")
    shower.add_argument("game", metavar="GAME", type=as_key)
    shower.add_argument("number", metavar="NUMBER")
    shower.add_argument("--edition", default="", help="such as 2022-02-18 (default: the latest that has this rule)")
    shower.add_argument("--json", action="store_true", help="print one line of JSON")
    shower.set_defaults(run=run_show)


def run_import(arguments: argparse.Namespace) -> int:
    from engine.games import get_game
    from engine.rulebooks.files import LARGEST_FILE, read_rulebook
    from ronde.startup import start_django

    game = get_game(arguments.game)
    rulebook = read_rulebook(game, read_file(arguments.file, LARGEST_FILE))
    start_django()
    from judging.actions.rulebooks import store_rulebook
    from web.errors import ActionRefusedError

    try:
        imported = store_rulebook(game, rulebook, arguments.edition)
    except ActionRefusedError as refusal:
        raise InputError(Text.same(refusal.message)) from None
    edition = imported.edition
    say(_IMPORTED.format(game=game.name, edition=edition, rules=edition.rule_count, terms=len(rulebook.glossary)))
    if imported.replaced:
        say(_REPLACED)
    if rulebook.repeated:
        complain(_REPEATED.format(numbers=", ".join(rulebook.repeated[:20])))
    return ALL_WELL


def run_show(arguments: argparse.Namespace) -> int:
    from engine.games import get_game
    from ronde.startup import start_django

    game = get_game(arguments.game)
    start_django()
    from judging.queries.rulebooks import editions_of, find_rule, rules_under

    editions = editions_of(game)
    if not editions:
        raise InputError(_NO_RULEBOOK.format(game=game.name, key=game.key))
    chosen = [edition for edition in editions if arguments.edition in ("", edition.name, edition.slug)]
    if not chosen:
        raise InputError(_NO_EDITION.format(edition=arguments.edition, known=", ".join(each.slug for each in editions)))
    rule = next(filter(None, (find_rule(edition, arguments.number) for edition in chosen)), None)
    if rule is None:
        raise InputError(_NO_RULE.format(number=arguments.number, game=game.name, known=", ".join(map(str, chosen))))
    under = list(rules_under(rule))
    if arguments.json:
        found = {"number": rule.number, "text": rule.text, "edition": rule.edition.name, "title": rule.title}
        print_json({**found, "language": rule.edition.language, "subrules": [each.number for each in under]})
    else:
        print(f"{game.name}, {rule.edition}")
        for each in (rule, *under):
            print(f"\n{each.number}  {each.text}")
    return ALL_WELL
