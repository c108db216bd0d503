from django.urls import path

from scheduling import views

app_name = "scheduling"
urlpatterns = [
    path("events/<slug:event>/match-time/", views.own_match, name="match"),
    path("events/<slug:event>/match-time/answer/", views.answer, name="answer"),
    path("events/<slug:event>/match-time/match.ics", views.calendar, name="calendar"),
    path("events/<slug:event>/match-times/", views.overview, name="overview"),
    path("events/<slug:event>/settings/long-rounds/", views.settings, name="settings"),
    path("profile/time-zone/", views.zone, name="zone"),
]
