import re

import pytest
from django.core.exceptions import ValidationError

from web.markup import check_markdown, markdown_as_line, render_markdown

REL = 'rel="nofollow noopener"'


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (
            "Doors at 18:00\r\nRound 1 at 19:00\r\n\r\nBring dice",
            "<p>Doors at 18:00<br>Round 1 at 19:00</p><p>Bring dice</p>",
        ),
        ("    Indented\n=====\n\n[Prize]: boosters", "<p>Indented<br>=====</p><p>[Prize]: boosters</p>"),
        ("www.example.org", f'<p><a href="http://www.example.org" {REL}>www.example.org</a></p>'),
        ("# A\n### B\n3. **c**", '<h2>A</h2><h3>B</h3><ol start="3"><li><strong>c</strong></li></ol>'),
        ("<script>x</script> <16 & up", "<p>&lt;script&gt;x&lt;/script&gt; &lt;16 &amp; up</p>"),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>"),
        ("[a](ftp://example.org)", f"<p><a {REL}>a</a></p>"),
        ("![a](https://example.org/a.png)", f'<p>!<a href="https://example.org/a.png" {REL}>a</a></p>'),
        ("| a |\n|--:|", "<table><thead><tr><th>a</th></tr></thead></table>"),
    ],
)
def test_text_is_formatted_and_plain_text_reads_as_typed(typed, shown):
    assert render_markdown(typed).replace("\n", "") == shown


def test_a_preview_has_the_words_alone():
    assert markdown_as_line("# Dungeons & dice\n- **one**\n- <two>") == "Dungeons & dice one <two>"


WIDE_TABLE = "|a" * 300 + "\r" + "|-" * 300 + "\r" + "<b>\r" * 300


@pytest.mark.parametrize("heavy", [WIDE_TABLE, "[" * 7000, "a.fr " * 7000, "- a\n" * 7000], ids=range(4))
def test_heavy_text_is_refused_or_shown_plain(heavy):
    with pytest.raises(ValidationError, match="Simplify"):
        check_markdown(heavy)
    assert set(re.findall(r"<(\w+)", render_markdown(heavy))) <= {"p", "br"}


def test_the_longest_ordinary_legal_notice_is_not_heavy():
    article = "## Article 3\r\n\r\n" + "Le client accepte les **conditions** de vente : voir example.org. " * 3
    check_markdown((f"{article}\r\n\r\n" * 300)[:50_000])
