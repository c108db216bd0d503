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
