"""allauth looks the sign-up and the callbacks up by these names, outside any namespace."""

from django.urls import path

from identities import views
from identities.queries import PROVIDERS

urlpatterns = [
    path("providers/sign-in/", views.sign_in, name="provider_sign_in"),
    path("providers/sign-up/", views.sign_up, name="socialaccount_signup"),
    path("providers/connect/", views.connect, name="provider_connect"),
    path("providers/disconnect/", views.disconnect, name="provider_disconnect"),
    path("providers/mentions/", views.mentions, name="provider_mentions"),
    *(path(f"{key}/login/callback/", views.callback, {"provider": key}, name=f"{key}_callback") for key in PROVIDERS),
]
