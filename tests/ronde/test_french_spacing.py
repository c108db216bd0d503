from django.utils import translation

from engine.text import Text
from ronde.templatetags.site import local


def test_french_punctuation_stays_on_its_word_s_line():
    text = Text("Bolt : 2", "« Foudre » : 2 ; trop ?")
    with translation.override("fr"):
        assert local(text) == "«_Foudre_»_: 2_; trop_?".replace("_", "\N{NO-BREAK SPACE}")
    with translation.override("en"):
        assert local(text) == "Bolt : 2"
