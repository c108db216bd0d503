from django.urls import path

from accounts.views import organisations, personal_data, profile, tokens, webhooks

WEBHOOK = "organisations/<slug:organisation>/webhooks/<int:webhook>/"

app_name = "accounts"
urlpatterns = [
    path("setup/<slug:token>/", profile.setup, name="setup"),
    path("language/", profile.choose_language, name="language"),
    path("profile/", profile.profile, name="profile"),
    path("profile/data/", personal_data.manage, name="personal_data"),
    path("profile/data/download/", personal_data.download, name="download_data"),
    path("invitations/<slug:token>/", organisations.invitation, name="invitation"),
    path("organisations/new/", organisations.create, name="new_organisation"),
    path("organisations/<slug:organisation>/", organisations.show, name="organisation"),
    path("organisations/<slug:organisation>/settings/", organisations.edit, name="organisation_settings"),
    path("organisations/<slug:organisation>/staff/", organisations.staff, name="staff"),
    path("organisations/<slug:organisation>/staff/<int:grant>/remove/", organisations.remove, name="remove_member"),
    path("profile/tokens/", tokens.tokens, name="tokens"),
    path("profile/tokens/<int:token_id>/revoke/", tokens.revoke, name="revoke_token"),
    path("organisations/<slug:organisation>/webhooks/", webhooks.index, name="webhooks"),
    path(WEBHOOK, webhooks.show, name="webhook"),
    path(f"{WEBHOOK}test/", webhooks.send_test, name="test_webhook"),
    path(f"{WEBHOOK}renew-secret/", webhooks.renew_secret, name="renew_webhook_secret"),
    path(f"{WEBHOOK}delete/", webhooks.delete, name="delete_webhook"),
]
