import os
import re
import shutil
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import polib
import pytest
from django.core.management import call_command
from django.template import Context, Template
from django.utils import translation

from engine.text import Text
from ronde import SITE_PACKAGES
from ronde.templatetags.site import local
from tests.support.paths import ROOT
from web.dates import format_date
from web.text import format_money

CATALOGUE = Path("ronde/locale/fr/LC_MESSAGES/django.po")
PLACEHOLDER = re.compile(r"%\(\w+\)[sd]")


def test_french_punctuation_stays_on_its_word_s_line():
    text = Text("Bolt : 2", "« Foudre » : 2 ; trop ?")
    with translation.override("fr"):
        assert local(text) == unbroken("«_Foudre_»_: 2_; trop_?")
    with translation.override("en"):
        assert local(text) == "Bolt : 2"


def unbroken(words):
    return words.replace("_", "\N{NO-BREAK SPACE}")


@pytest.mark.parametrize(
    ("moment", "pattern", "english", "french"),
    [
        ("2027-01-08", "D j M", "Fri 8 Jan", "ven. 8_janv."),
        ("2027-08-01", "DATE_FORMAT", "1 August 2027", "1er_août 2027"),
        ("2027-07-21 20:30", "l j F, H:i", "Wednesday 21 July, 20:30", "mercredi 21_juillet à_20_h_30"),
        ("2027-03-01 09:00", "DATETIME_FORMAT", "1 March 2027, 09:00", "1er_mars 2027 à_9_h"),
        ("2027-02-11 00:05", "H:i", "00:05", "0_h_05"),
        ("2027-02-11 09:00:07", "j M, H:i:s", "11 Feb, 09:00:07", "11_févr. à_09:00:07"),
    ],
)
def test_dates_are_written_as_each_language_writes_them(moment, pattern, english, french):
    page, moment = Template("{{ moment|date:pattern }}"), datetime.fromisoformat(moment)
    for language, expected in (("en", english), ("fr", unbroken(french))):
        with translation.override(language):
            assert page.render(Context({"moment": moment, "pattern": pattern})) == expected
            assert format_date(moment, pattern) == expected


def test_the_engine_writes_french_dates():
    said = Text("Since {day}.", "Depuis le {day}.").format(day=date(2026, 2, 1))
    assert said == Text("Since 2026-02-01.", "Depuis le 1er février 2026.")


@pytest.mark.parametrize(("amount", "french"), [("7.10", "7,10_€"), ("7.00", "7_€"), ("1250.5", "1_250,50_€")])
def test_french_amounts(amount, french):
    with translation.override("fr"):
        assert format_money(Decimal(amount), "EUR") == unbroken(french)


@pytest.mark.parametrize(
    "french", ["d’Éric", "d’ada", "d’Yves", "d’Hélène", "d’O'Neil", "de Yann", "de Harry", "de Zoé de Arc", "de 11"]
)
def test_de_is_elided_before_a_vowel(french):
    name = re.sub("^d(’|e )", "", french)
    assert Text("{card}", "Perte de {card}").format(card=name).fr == f"Perte {french}"
    page = Template(
        "{% filter elide:name %}{% blocktranslate %}List of {{ name }}{% endblocktranslate %}{% endfilter %}"
    )
    with translation.override("fr"):
        assert page.render(Context({"name": name})) == f"Liste {french}".replace("'", "&#x27;")


def test_the_engine_elides_its_own_words_only():
    said = Text("", "« {mark} » pour que {card} bloque").format(mark="de Aria", card="Aria")
    assert said.fr == "« de Aria » pour qu’Aria bloque"


@pytest.mark.skipif(not (shutil.which("xgettext") or os.environ.get("CI")), reason="needs gettext")
def test_every_string_has_its_french_and_none_is_left_over(tmp_path, monkeypatch, settings):
    for folder in (*SITE_PACKAGES, "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("static", "__pycache__"))
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "ronde/locale"]
    call_command("makemessages", locale=["fr"], verbosity=0)
    found = polib.pofile(tmp_path / CATALOGUE)
    assert [entry.msgid for entry in found if not entry.translated()] == []


def test_the_french_keeps_the_placeholders_of_the_english():
    for entry in polib.pofile(ROOT / CATALOGUE):
        french = " ".join(entry.msgstr_plural.values()) or entry.msgstr
        assert set(PLACEHOLDER.findall(french)) == set(PLACEHOLDER.findall(entry.msgid + entry.msgid_plural)), entry


def french_messages():
    for entry in polib.pofile(ROOT / CATALOGUE):
        for french in entry.msgstr_plural.values() or [entry.msgstr]:
            yield entry.msgid, french


def test_no_line_breaks_before_french_punctuation_or_a_unit():
    breakable = re.compile(r"« | [:;?!»]|(\)s|\d) (%%|€|(min|h|s|j|Mo|ko|pts?)\b(?!’))")
    assert [french for _english, french in french_messages() if breakable.search(french)] == []


def test_a_message_that_puts_de_before_a_name_is_elided_wherever_it_is_used():
    before_name = re.compile(r"\b(de|que) %\((names?|actor|card|entry|event|game|organisation|place|weekend)\)s")
    files = [file for folder in (*SITE_PACKAGES, "templates") for file in (ROOT / folder).rglob("*.[ph][yt]*")]
    lines = [line for file in files if file.suffix != ".pyc" for line in file.read_text("utf-8").splitlines()]
    for english, french in french_messages():
        if before_name.search(french):
            in_template = re.sub(r"%\((\w+)\)s", r"{{ \1 }}", english)
            uses = [line for line in lines if f'"{english}"' in line or f"%}}{in_template}{{%" in line]
            assert uses, english
            assert [line for line in uses if "elide" not in line] == []


def test_the_compiled_catalogue_is_up_to_date():
    def french(catalogue):
        return {(entry.msgctxt, entry.msgid): (entry.msgstr, entry.msgstr_plural) for entry in catalogue}

    assert french(polib.mofile(ROOT / CATALOGUE.with_suffix(".mo"))) == french(polib.pofile(ROOT / CATALOGUE))
