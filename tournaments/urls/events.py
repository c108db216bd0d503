from django.urls import path

from tournaments.views import events, exports, log, staff

urlpatterns = [
    path("", events.home, name="home"),
    path("events/new/", events.create, name="create"),
    path("events/import/", exports.bring_in, name="import"),
    path("events/<slug:event>/", events.overview, name="event"),
    path("events/<slug:event>/log/", log.log, name="log"),
    path("events/<slug:event>/settings/", events.edit, name="settings"),
    path("events/<slug:event>/calendar.ics", exports.calendar, name="calendar"),
    path("events/<slug:event>/event.json", exports.public_file, name="public_file"),
    path("events/<slug:event>/settings/registration/", events.edit_registration, name="registration_settings"),
    path("events/<slug:event>/settings/copy/", events.copy, name="copy"),
    path("events/<slug:event>/settings/exports/", exports.menu, name="exports"),
    path("events/<slug:event>/settings/exports/<slug:sheet>.<slug:extension>", exports.spreadsheet, name="spreadsheet"),
    path("events/<slug:event>/settings/exports/whole/", exports.whole_event, name="export"),
    path("events/<slug:event>/settings/cancel/", events.cancel, name="cancel"),
    path("events/<slug:event>/settings/reopen/", events.reopen, name="reopen"),
    path("events/<slug:event>/settings/staff/", staff.staff, name="staff"),
    path("events/<slug:event>/settings/staff/<int:grant>/remove/", staff.remove, name="remove_staff"),
    path("event-invitations/<slug:token>/", staff.invitation, name="invitation"),
]
