from django.urls import path

from online.views import practice, room, sideboarding, staff, table

app_name = "online"
urlpatterns = [
    path("practice/", practice.practice, name="practice"),
    path("administration/online/", staff.site, name="site"),
    path("events/<slug:event>/settings/remote/", staff.settings, name="settings"),
    path("events/<slug:event>/rooms/", staff.rooms, name="rooms"),
    path("events/<slug:event>/rooms/<slug:room>/no-show/", staff.no_show, name="no_show"),
    path("events/<slug:event>/watch/", staff.watch, name="watch"),
    path("rooms/<slug:room>/", room.show, name="room"),
    path("rooms/<slug:room>/chat/", room.say, name="say"),
    path("rooms/<slug:room>/judge/", room.call_judge, name="call_judge"),
    path("rooms/<slug:room>/link/", room.share_link, name="share_link"),
    path("rooms/<slug:room>/ready/", room.keep_deck, name="keep_deck"),
    path("rooms/<slug:room>/sideboard/", sideboarding.sideboard, name="sideboard"),
    path("rooms/<slug:room>/again/", practice.again, name="again"),
    path("rooms/<slug:room>/close/", practice.close, name="close"),
    path("rooms/<slug:room>/table/", table.table, name="table"),
    path("rooms/<slug:room>/games/<int:number>/", table.replay, name="replay"),
    path("rooms/<slug:room>/games/<int:number>/step/", table.replay_step, name="replay_step"),
]
