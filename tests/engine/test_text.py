import pytest

from engine.errors import InputError
from engine.files.decoding import decode
from engine.folding import fold
from engine.text import Text, join, plural


def test_a_text_fills_in_each_language_and_leaves_users_braces_alone():
    text = Text("{name} plays {what}", "{name} joue {what}").format(name="{x}", what=Text("red", "rouge"))
    assert (text.render("en-gb"), text.render("fr")) == ("{x} plays red", "{x} joue rouge")
    assert join([Text("red", "rouge"), "Zoé"]) == Text("red, Zoé", "rouge, Zoé")


def test_zero_is_singular_in_french_only():
    assert plural(0, Text("card", "carte"), Text("cards", "cartes")) == Text("cards", "carte")


def test_folding_drops_what_typing_varies():
    assert fold(" Lim-Dûl’s\u00a0 ÆTHER\t") == "lim-dul's aether"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman"]
)
def test_every_common_encoding_reads_the_same(encoding):
    assert decode("Zoé l’aînée\r\nÎle\r".encode(encoding)) == "Zoé l’aînée\nÎle\n"


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match="not a text file"):
        decode(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
