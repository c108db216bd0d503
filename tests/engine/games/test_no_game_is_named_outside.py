"""Whatever differs by game stays behind `Game`. Comments and docstrings may give a game as an example."""

import ast
import re

from engine.games import all_games
from ronde import SITE_PACKAGES
from tests.support.paths import ROOT

PACKAGES = (*SITE_PACKAGES, "engine", "templates")
ALLOWED = (ROOT / "engine" / "games", ROOT / "ronde" / "demo")
GAME_NAME = re.compile("|".join(rf"(?<![a-z]){key.replace('-', '.?')}(?![a-z])" for key in all_games()), re.IGNORECASE)


def code_of(source):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.unparse(tree)


def games_named_in(path):
    source = path.read_text(encoding="utf-8")
    if not GAME_NAME.search(source):
        return []
    return GAME_NAME.findall(code_of(source) if path.suffix == ".py" else source)


def test_no_code_page_or_script_outside_the_games_folders_names_a_game():
    paths = [
        path
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.suffix in (".py", ".html", ".js", ".css", ".txt") and not any(map(path.is_relative_to, ALLOWED))
    ]
    assert len(paths) > 300
    assert {str(path.relative_to(ROOT)): names for path in paths if (names := games_named_in(path))} == {}


def test_the_search_sees_comparisons_and_imports_but_not_comments(tmp_path):
    source = '"""Wakfu."""\nimport engine.games.mage_noir  # Altered\nif key == "magic": pass\n'
    (path := tmp_path / "leak.py").write_text(source)
    assert games_named_in(path) == ["mage_noir", "magic"]
