from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        import tournaments.alerts  # noqa: F401 (connects its receivers and registers the push sender)
