import pytest

from engine.errors import InputError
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


def test_a_stray_control_character_is_located():
    with pytest.raises(InputError, match="line 3 holds a control character"):
        decode(b"Ana Silva\rBob Roy\r\x1b[32mCy")


def test_a_word_processors_line_break_ends_a_line():
    assert decode(b"a\vb\r\nc") == "a\nb\nc"


@pytest.mark.parametrize(("saved", "meant"), [("ZoÃ©", "Zoé"), ("bÅ\x8dshi", "bōshi"), ("Âé", "Âé"), ("Ã李", "Ã李")])
def test_text_that_was_read_in_the_wrong_encoding_is_mended(saved, meant):
    assert undo_misreading(saved) == meant


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman"]
)
def test_every_common_encoding_reads_the_same(encoding):
    assert decode("Zoé l’aînée\r\nÎle\r".encode(encoding)) == "Zoé l’aînée\nÎle\n"


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match="not a text file"):
        decode(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
