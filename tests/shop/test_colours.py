import re

from hypothesis import example, given
from hypothesis import strategies as st

from shop.colours import DEFAULT_COLOUR, READABLE, contrast, style_sheet
from tests.support.paths import ROOT

GROUNDS = ("paper", "surface", "sunken", "info-bg", "warn-bg", "on-accent")


def schemes(*sheets):
    """The colour tokens in light mode and in dark mode."""
    light, dark = {}, {}
    for sheet in sheets:
        first, _media, second = re.sub(r"#(\w)(\w)(\w);", r"#\1\1\2\2\3\3;", sheet).partition("prefers-color-scheme")
        always, in_the_dark = (dict(re.findall(r"--([\w-]+): (#\w{6});", part)) for part in (first, second))
        light, dark = light | always, dark | always | in_the_dark
    return light, dark


BASE = (ROOT / "ronde/static/ronde/base.css").read_text(encoding="utf-8")


def test_contrast_is_wcags():
    assert [round(contrast(each, "#ffffff"), 2) for each in ("#000000", "#767676", "#ff0000")] == [21, 4.54, 4]
    assert schemes(BASE)[0]["brand"] == DEFAULT_COLOUR


@given(st.binary(min_size=3, max_size=3))
@example(b"\xff\xff\xff")
@example(b"\xff\xff\x00")
@example(b"\x00\x00\xff")
def test_any_colour_is_readable_in_both_modes(channels):
    for tokens in schemes(BASE, style_sheet(f"#{channels.hex()}")):
        pairs = [*(("accent", ground) for ground in GROUNDS), ("brand", "on-brand"), ("brand", "gold")]
        assert [pair for pair in pairs if contrast(*(tokens[name] for name in pair)) < READABLE] == []


def test_a_readable_colour_is_used_as_it_is():
    assert ":root { --brand: #7a1040; --accent: #7a1040;" in style_sheet("#7a1040")


def test_notices_take_the_shops_hue():
    assert [tokens["info-bg"] for tokens in schemes(BASE, style_sheet("#0000ff"))] == ["#e8e8f3", "#1d1d35"]
