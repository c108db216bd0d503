import pytest

from engine.files.decoding import decode, undo_misreading


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("Zoé Müller;François", encoding) for encoding in ("cp1252", "mac-roman", "cp850")),
        ("Ana – late", "cp1252"),
        ("“Ace” Ventura", "cp1252"),
        ("4\xa0Ponder", "cp1252"),
        ("ÉMILE", "cp1252"),
        ("Loïc", "mac-roman"),
    ],
)
def test_a_legacy_encoding_is_told_by_what_it_spells(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_word_processors_line_break_ends_a_line():
    assert decode(b"a\vb\r\nc") == "a\nb\nc"


@pytest.mark.parametrize(("saved", "meant"), [("ZoÃ©", "Zoé"), ("bÅ\x8dshi", "bōshi"), ("Âé", "Âé"), ("Ã李", "Ã李")])
def test_text_that_was_read_in_the_wrong_encoding_is_mended(saved, meant):
    assert undo_misreading(saved) == meant
