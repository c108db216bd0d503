import pytest

from web.markup import markdown_as_line, render_markdown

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
