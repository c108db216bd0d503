from importlib import import_module

from django.apps import AppConfig, apps
from django.conf import settings


class RondeConfig(AppConfig):
    name = "ronde"

    def ready(self) -> None:
        # Tasks of every app must bind to this Celery app rather than to Celery's default one.
        import_module("ronde.celery")
        import_module("ronde.tasks")


def active_apps() -> list[AppConfig]:
    """Those that add to pages and open sockets."""
    return [app for app in apps.get_app_configs() if app.name not in settings.DORMANT_APPS]
