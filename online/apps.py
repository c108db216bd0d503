from importlib import import_module

from django.apps import AppConfig


class OnlineConfig(AppConfig):
    name = "online"

    def ready(self) -> None:
        import_module("online.receivers")
