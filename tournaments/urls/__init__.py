from tournaments.urls import entries, events, rounds, stages

app_name = "tournaments"
urlpatterns = [*events.urlpatterns, *entries.urlpatterns, *rounds.urlpatterns, *stages.urlpatterns]
