from django.urls import path

from tournaments.views import stages, standings

urlpatterns = [
    path("events/<slug:event>/standings/", standings.standings, name="standings"),
    path("events/<slug:event>/bracket/", standings.bracket, name="bracket"),
    path("events/<slug:event>/control/cut/", stages.cut, name="cut"),
    path("events/<slug:event>/settings/structure/", stages.structure, name="structure"),
]
