from django.urls import path

from tournaments.views import entries

urlpatterns = [
    path("events/<slug:event>/register/", entries.register_self, name="register"),
    path("events/<slug:event>/players/", entries.players, name="players"),
    path("events/<slug:event>/desk/", entries.desk, name="desk"),
    path("events/<slug:event>/desk/<int:number>/drop/", entries.drop, name="drop"),
    path("events/<slug:event>/desk/<int:number>/undrop/", entries.undrop, name="undrop"),
]
