"""The table's client keeps its wording in calls to `say(english, french)`."""

import re
from pathlib import Path

import pytest

import online

SCRIPTS = sorted((Path(online.__file__).parent / "static").rglob("*.js"))
STRING = r'"(?:[^"\\\n]|\\.)*"'
CALL = re.compile(rf"(?<![\w.])(?<!function )say\(\s*(?:({STRING})\s*(?:,\s*({STRING}))?|([^\n]*))")
TRANSLATED_BY_THE_SERVER = "word, word.toLowerCase());"
SAME_IN_FRENCH = {"Message"}


def faults_in(script):
    faults = []
    for quoted, quoted_french, computed in CALL.findall(script):
        english, french = quoted[1:-1], quoted_french[1:-1]
        if computed == TRANSLATED_BY_THE_SERVER:
            continue
        untranslated = not french.strip() or (french == english and english not in SAME_IN_FRENCH)
        other_blanks = set(re.findall(r"\{\w+\}", english)) != set(re.findall(r"\{\w+\}", french))
        if untranslated or other_blanks or re.search(r"'| [?!:;»]|« ", french):
            faults.append(english or computed)
    return faults


def test_everything_the_table_says_has_its_french():
    script = "\n".join(path.read_text(encoding="utf-8") for path in SCRIPTS)
    assert len(CALL.findall(script)) > 100
    assert faults_in(script) == []


@pytest.mark.parametrize(
    "call",
    [
        'say("Draw")',
        'say("Draw", "")',
        'say("Draw", "Draw")',
        'say("Draw {count}", { count })',
        'say("Draw {count}", "Piocher", { count })',
        'say("Draw?", "Piocher ?")',
        "say(`Draw`)",
    ],
)
def test_missing_or_careless_french_is_noticed(call):
    assert len(faults_in(call)) == 1
