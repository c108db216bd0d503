from tournaments.urls import entries, events, phone, rounds, stages

app_name = "tournaments"
urlpatterns = [*events.urlpatterns, *entries.urlpatterns, *rounds.urlpatterns, *phone.urlpatterns, *stages.urlpatterns]
