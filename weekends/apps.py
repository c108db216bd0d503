from importlib import import_module

from django.apps import AppConfig


class WeekendsConfig(AppConfig):
    name = "weekends"

    def ready(self) -> None:
        import_module("weekends.receivers")
