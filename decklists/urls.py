from django.urls import include, path

from decklists.views import catalogues, decks, formats, lists, mine, staff

app_name = "decklists"

_event = [
    path("my-list/", mine.mine, name="mine"),
    path("my-list/plans/", mine.plans, name="plans"),
    path("my-list/plans/<int:plan>/delete/", mine.delete_own_plan, name="delete_plan"),
    path("my-list/from-deck/", decks.submit, name="submit_deck"),
    path("card-names/", mine.card_names, name="event_card_names"),
    path("lists/", lists.index, name="lists"),
    path("lists/<int:decklist>/", lists.show, name="list"),
    path("lists/<int:decklist>/save/", decks.save_list, name="save_list"),
    path("lists/<int:decklist>/sheet/", lists.sheet, name="sheet"),
    path("lists/<int:decklist>/export/<slug:form>/", lists.export, name="export"),
    path("list-desk/", staff.overview, name="staff"),
    path("list-desk/sheets/", lists.sheets, name="sheets"),
    path("list-desk/import/", staff.import_many, name="import"),
    path("list-desk/remind/", staff.remind, name="remind"),
    path("list-desk/accepted/", staff.accept, name="accept"),
    path("list-desk/accepted/<int:accepted>/withdraw/", staff.withdraw, name="withdraw"),
    path("list-desk/players/<int:player>/", staff.enter, name="enter"),
    path("list-desk/players/<int:player>/pool/", staff.pool, name="pool"),
    path("settings/format/", formats.choose, name="event_formats"),
]
_organisation = [
    path("formats/", catalogues.house_rules, name="house_rules"),
    path("formats/cards/<int:card>/remove/", catalogues.remove_own_card, name="remove_own_card"),
    path("formats/<int:house>/", formats.house, name="house"),
    path("formats/<int:house>/edit/", formats.edit_house, name="edit_house"),
    path("formats/<int:house>/delete/", formats.delete_house, name="delete_house"),
]
urlpatterns = [
    path("events/<slug:event>/", include(_event)),
    path("organisations/<slug:organisation>/", include(_organisation)),
    path("decks/", decks.index, name="decks"),
    path("decks/new/", decks.edit, name="new_deck"),
    path("decks/<int:deck>/", decks.edit, name="deck"),
    path("decks/<int:deck>/cards/", decks.add_card, name="add_card"),
    path("decks/<int:deck>/delete/", decks.delete, name="delete_deck"),
    path("cards/", decks.cards, name="cards"),
    path("decks/check/", lists.check, name="check"),
    path("decks/card-names/", lists.card_names, name="card_names"),
    path("formats/", lists.games, name="games"),
    path("formats/<slug:game>/<slug:format_key>/", formats.official, name="format"),
    path("formats/<slug:game>/<slug:format_key>/edit/", formats.edit_official, name="edit_format"),
    path("administration/catalogues/", catalogues.catalogues, name="catalogues"),
    path("administration/catalogues/cards/<int:card>/remove/", catalogues.remove_card, name="remove_card"),
    path("administration/catalogues/<slug:game>/download/", catalogues.download, name="download"),
    path("administration/catalogues/<slug:game>/upload/", catalogues.upload, name="upload"),
    path("administration/catalogues/<slug:game>/stop/", catalogues.stop, name="stop_refreshing"),
]
