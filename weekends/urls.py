from django.urls import include, path

from weekends.views import queues, stream, weekends

app_name = "weekends"

_of_a_weekend = [
    path("", weekends.schedule, name="schedule"),
    path("hall/", weekends.hall, name="hall"),
    path("calls/", weekends.calls, name="calls"),
    path("log/", weekends.log, name="log"),
    path("stream/", stream.weekend_stream, name="weekend_stream"),
    path("settings/", weekends.settings, name="settings"),
    path("delete/", weekends.delete, name="delete"),
    path("events/", weekends.add_event, name="add_event"),
    path("events/<slug:member>/remove/", weekends.remove_event, name="remove_event"),
    path("staff/", weekends.staff, name="staff"),
    path("staff/<int:weekend_grant>/remove/", weekends.remove_staff, name="remove_staff"),
    path("queues/", queues.desk, name="desk"),
    path("queues/new/", queues.edit, name="new_queue"),
    path("queues/code/", queues.renew_code, name="renew_code"),
    path("queues/<int:queue>/", queues.edit, name="queue"),
    path("queues/<int:queue>/delete/", queues.delete, name="delete_queue"),
    path("queues/<int:queue>/join/", queues.join, name="join"),
    path("queues/<int:queue>/leave/", queues.leave, name="leave"),
    path("queues/<int:queue>/add/", queues.add, name="add_ticket"),
    path("queues/<int:queue>/start/", queues.start, name="start"),
    path("tickets/<int:ticket>/remove/", queues.remove, name="remove_ticket"),
]
_of_an_event = [
    path("weekend/", weekends.of_event, name="of_event"),
    path("stream/", stream.stream, name="stream"),
    path("feature/", stream.control, name="feature"),
    path("feature/choose/", stream.choose, name="choose_feature"),
    path("feature/score/", stream.score, name="score_feature"),
    path("feature/agreement/", stream.own_agreement, name="own_agreement"),
    path("feature/agreement/<int:player>/", stream.agreement, name="agreement"),
]

urlpatterns = [
    path("organisations/<slug:organisation>/weekends/new/", weekends.create, name="new"),
    path("organisations/<slug:organisation>/weekends/<slug:weekend>/", include(_of_a_weekend)),
    path("weekend-invitations/<slug:token>/", weekends.invitation, name="invitation"),
    path("events/<slug:event>/", include(_of_an_event)),
]
