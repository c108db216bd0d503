from importlib import import_module

from django.apps import AppConfig


class IdentitiesConfig(AppConfig):
    name = "identities"

    def ready(self) -> None:
        import_module("identities.receivers")
