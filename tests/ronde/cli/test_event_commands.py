import json
import subprocess
import sys

import pytest

from ronde.cli import main
from tests.support.paths import ROOT

MATCH = {"a": "Zoé", "b": "Max", "wins_a": 2, "wins_b": 1, "draws": 0}
EVENT = {"game": "magic", "players": ["Zoé", "Max", "Ida"], "rounds": [[MATCH, {"a": "Ida", "b": None}]]}
PODS = {"players": list("abcdefgh"), "pod_size": 4}


def with_match(**changes):
    return EVENT | {"rounds": [[MATCH | changes]]}


@pytest.fixture
def ronde(tmp_path, capsys):
    def run(command, *events, options=("--json",)):
        paths = [tmp_path / f"event{index}.json" for index in range(len(events))]
        for path, event in zip(paths, events, strict=True):
            path.write_bytes(event if isinstance(event, bytes) else json.dumps(event).encode())
        status = main([command, *options, *map(str, paths)])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()] if "--json" in options else out, err

    return run


def test_standings_as_json(ronde):
    status, [answer], _ = ronde("standings", EVENT, options=["--json", "--floor", "0.33"])
    assert status == 0
    assert [[row[key] for key in ("rank", "player", "points", "omw", "gw", "ogw")] for row in answer["standings"]] == [
        [1, "Ida", 3, 0.33, 1, 0.33],
        [2, "Zoé", 3, 0.33, 0.666666667, 0.333333333],
        [3, "Max", 0, 1, 0.333333333, 0.666666667],
    ]


def test_standings_for_a_french_reader(ronde, monkeypatch):
    monkeypatch.setenv("RONDE_LANGUAGE", "fr")
    lines = ronde("standings", EVENT, options=[])[1].splitlines()
    assert lines[0].split() == ["Rang", "Joueur", "Points", "V-D-N", "OMW", "GW", "OGW"]
    assert lines[3].split() == ["3", "Max", "0", "0-1-0", "100,00", "%", "33,33", "%", "66,67", "%"]


def test_pair_leaves_out_the_dropped_and_tells_of_a_rematch(ronde):
    _, [answer], _ = ronde("pair", EVENT | {"dropped": ["Ida"]}, options=["--json", "--seed", "7"])
    assert (answer["round"], answer["seed"], answer["matches"]) == (2, 7, [{"a": "Zoé", "b": "Max"}])
    assert answer["rematches"] == [["Zoé", "Max"]]


def test_a_drawn_seed_is_printed_and_gives_the_round_again(ronde):
    event = {"players": list("abcdefghijk"), "rounds": []}
    _, [first], _ = ronde("pair", event)
    assert first["matches"][-1]["b"] is None
    assert ronde("pair", event, options=["--json", "--seed", str(first["seed"])])[1] == [first]


def test_pod_events(ronde):
    event = PODS | {"rounds": [[{"pod": list("abcd"), "winner": "b"}, {"pod": list("efgh"), "winner": None}]]}
    for options, points in ((["--json"], 7), (["--json", "--preset", "topdeck"], 5)):
        standings = ronde("standings", event, options=options)[1][0]["standings"]
        assert [row["points"] for row in standings] == [points, 1, 1, 1, 1, 0, 0, 0]
    pods = [match["pod"] for match in ronde("pair", event)[1][0]["matches"]]
    assert [len(set(pod) & set("abcd")) for pod in pods] == [2, 2]


def test_a_files_own_scoring_keeps_its_pod_size(ronde):
    _, [answer], _ = ronde("pair", PODS | {"rounds": [], "scoring": {"win": 4}})
    assert [len(match["pod"]) for match in answer["matches"]] == [4, 4]


def test_a_game_may_be_written_as_it_is_printed(ronde):
    assert ronde("standings", EVENT | {"game": "Mage Noir"}) == ronde("standings", EVENT | {"game": "mage-noir"})


def test_a_file_copied_from_a_chat_may_keep_its_fence(ronde):
    assert ronde("standings", f"```json\n{json.dumps(EVENT)}\n```".encode())[:2] == ronde("standings", EVENT)[:2]


def test_a_bad_file_among_several_keeps_its_line(ronde):
    status, lines, _ = ronde("standings", EVENT, b"{", json.dumps(EVENT).encode("utf-16"))
    assert status == 2
    assert ["error" in line for line in lines] == [False, True, False]
    assert lines[0]["standings"] == lines[2]["standings"]


MALFORMED = [
    (b"", "empty"),
    (b"\x00\x01\x02\xff\x03", "not a text file"),
    (b'{"players": [', "line 1, column 14"),
    (b"[" * 200_000, "nested too deeply"),
    (b'{"players": ' + b"9" * 5000 + b"}", "too many digits"),
    (b'{"players": [], "players": []}', "appears twice"),
    ([], "JSON object"),
    ({"rounds": []}, "“players” is missing"),
    (EVENT | {"players": "Zoé"}, "must be a list"),
    (EVENT | {"players": []}, "is empty"),
    (EVENT | {"players": ["Zoé", 4]}, "not 4"),
    (EVENT | {"players": ["Zoé", "Zoé"]}, "listed twice"),
    (EVENT | {"players": [str(number) for number in range(20_001)]}, "the limit is 20000"),
    (EVENT | {"game": "chess"}, "no game “chess”"),
    (EVENT | {"game": ["magic"]}, "In “game”"),
    (EVENT | {"preset": "x"}, "no preset"),
    (EVENT | {"pod_size": 1}, "“pod_size” must be"),
    (EVENT | {"dropped": ["Bob"]}, 'Unknown player "Bob"'),
    *((EVENT | {key: ["Max"]}, "must be written “dropped”") for key in ("Dropped", "drops")),
    (EVENT | {"podSize": 4}, "must be written “pod_size”"),
    (EVENT | {"rounds": [[{"a": "Zoé", "b": "Max", "wins_a": 1, "wins_b": 1, "draw": 1}]]}, "must be written “draws”"),
    (EVENT | {"scoring": 5}, "“scoring” has an unusable value"),
    *((with_match(**bye), "For a bye") for bye in ({"b": "BYE"}, {"b": ""}, {"a": None})),
    (EVENT | {"rounds": [MATCH]}, "list of matches"),
    (EVENT | {"rounds": [[3]]}, "must be an object"),
    (EVENT | {"rounds": [[MATCH, MATCH]]}, 'match 2: "Max" plays twice'),
    (EVENT | {"rounds": [[{"a": "Zoé", "b": "Max"}]]}, "“wins_a” is missing"),
    (EVENT | {"rounds": [[{"pod": ["Zoé", "Max", "Ida"], "winner": None}]]}, "no “pod_size”"),
    (with_match(b="Bob"), 'Round 1, match 1: Unknown player "Bob"'),
    (with_match(b="Zoé"), "against themselves"),
    (with_match(a=["Zoé"]), "must be text"),
    *((with_match(wins_b=value), "“wins_b” must be") for value in (-1, 1.5, "1", True, None, 10**30, float("nan"))),
    (PODS | {"rounds": [[{"pod": list("abcd"), "winner": "e"}]]}, "not in this pod"),
    (PODS | {"rounds": [[{"pod": list("abca"), "winner": "a"}]]}, "against themselves"),
    (PODS | {"rounds": [[{"pod": list("abcd")}]]}, "“winner” is missing"),
    (PODS | {"rounds": [[{"pod": list("abcdefg"), "winner": "a"}]]}, "has 7 players"),
]


@pytest.mark.parametrize(("event", "cause"), MALFORMED, ids=[cause for _, cause in MALFORMED])
def test_a_malformed_file_gets_its_cause(ronde, event, cause):
    for command in ("standings", "pair"):
        status, lines, err = ronde(command, event)
        assert (status, lines) == (2, [])
        assert cause in err


def test_a_huge_file_is_refused(ronde):
    assert "larger than" in ronde("pair", b" " * (33 * 1024 * 1024))[2]


@pytest.mark.parametrize("floor", ["1/0", "2", "abc", "1e999999999", "", "nan"])
def test_a_bad_floor_is_refused(ronde, floor):
    status, _, err = ronde("standings", EVENT, options=["--floor", floor])
    assert status == 2
    assert "floor must be" in err


def test_the_commands_do_not_load_django(tmp_path):
    path = tmp_path / "event.json"
    path.write_text(json.dumps(EVENT))
    script = (
        "import sys; from ronde.cli import main\n"
        "assert main(['pair', sys.argv[1]]) == main(['standings', sys.argv[1]]) == 0\n"
        "assert 'django' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script, path], cwd=ROOT, capture_output=True).returncode == 0
