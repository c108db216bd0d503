from importlib import import_module

from django.apps import AppConfig


class DecklistsConfig(AppConfig):
    name = "decklists"

    def ready(self) -> None:
        import_module("decklists.mail")
        import_module("decklists.receivers")
