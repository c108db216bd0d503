from django.urls import path

from tournaments.views import desk, entries, links

urlpatterns = [
    path("events/<slug:event>/register/", entries.register_self, name="register"),
    path("events/<slug:event>/players/", entries.players, name="players"),
    path("events/<slug:event>/desk/", desk.desk, name="desk"),
    path("events/<slug:event>/desk/roster/", desk.roster, name="roster"),
    path("events/<slug:event>/desk/remove-absent/", desk.clear_absent, name="remove_absent"),
    path("events/<slug:event>/desk/poster/", links.poster, name="poster"),
    path("events/<slug:event>/desk/links/", links.sheet, name="links"),
    path("events/<slug:event>/desk/<int:number>/", desk.edit, name="entry"),
    path("events/<slug:event>/desk/<int:number>/drop/", entries.drop, name="drop"),
    path("events/<slug:event>/desk/<int:number>/undrop/", desk.undrop, name="undrop"),
    path("events/<slug:event>/desk/<int:number>/admit/", desk.admit, name="admit"),
    path("events/<slug:event>/desk/<int:number>/check-in/", entries.mark_present, name="check_in"),
    path("events/<slug:event>/desk/<int:number>/paid/", desk.paid, name="paid"),
    path("events/<slug:event>/desk/players/<int:player>/relink/", links.relink, name="relink"),
    path("events/<slug:event>/desk/players/<int:player>/mail-link/", links.mail, name="mail_link"),
    path("events/<slug:event>/desk/players/<int:player>/revoke-link/", links.revoke, name="revoke_link"),
    path("profile/history/", entries.history, name="history"),
]
