from django.apps import AppConfig
from django.db.models.signals import post_migrate


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        # They connect their receivers.
        import tournaments.actions.entries  # noqa: F401
        import web.database  # noqa: F401
        from tournaments.placings import store_missing_placings

        post_migrate.connect(store_missing_placings, sender=self)
