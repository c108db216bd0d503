from django.urls import path

from accounts.views import organisations, profile

app_name = "accounts"
urlpatterns = [
    path("setup/<slug:token>/", profile.setup, name="setup"),
    path("language/", profile.choose_language, name="language"),
    path("profile/", profile.profile, name="profile"),
    path("invitations/<slug:token>/", organisations.invitation, name="invitation"),
    path("organisations/new/", organisations.create, name="new_organisation"),
    path("organisations/<slug:organisation>/", organisations.show, name="organisation"),
    path("organisations/<slug:organisation>/settings/", organisations.edit, name="organisation_settings"),
    path("organisations/<slug:organisation>/staff/", organisations.staff, name="staff"),
    path("organisations/<slug:organisation>/staff/<int:grant>/remove/", organisations.remove, name="remove_member"),
]
