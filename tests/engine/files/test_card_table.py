import pytest

from decklists.batch import read_batch
from engine.cards.sheet import read_cards
from engine.errors import InputError
from engine.games import get_game


def test_a_title_a_repeated_header_and_a_total_are_no_cards():
    cards = read_cards("Carte\nNom;Card type;Coût\nTotal;Sort;2\nNom;Card type;Coût\nBis;Rituel;1\nTotal;;3\n2 cartes")
    assert [(card.name, card.type_line, card.cost) for card in cards] == [("Total", "Sort", 2), ("Bis", "Rituel", 1)]


def test_an_open_quotation_mark_swallows_no_list():
    with pytest.raises(InputError, match="Line 3: a quotation mark is not closed"):
        read_batch(get_game("magic").decks, [("", 'Ana,"56 Island\n4 Opt"\nBob,"56 Island\n4 Opt\nCy,60 Island')])


def test_an_open_quotation_mark_swallows_no_card():
    with pytest.raises(InputError, match="Line 2: a quotation mark is not closed"):
        read_cards('name,type,text\nA,Instant,"Draw\nB,Instant,Discard')
