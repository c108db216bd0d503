from django.conf import settings
from django.urls import include, path

from ronde import health

handler500 = health.server_error
urlpatterns = [
    path("healthz", health.alive),
    path("readyz", health.ready),
    path("administration/status/", health.status, name="status"),
    path("administration/status/resend-mail/", health.resend, name="resend_mail"),
    path("api/v1/", include("ronde.api_urls")),
    path("administration/", include("ronde.administration.urls")),
    path("", include("accounts.urls")),
    path("", include("notifications.urls")),
    path("accounts/", include("allauth.account.urls")),
    path("accounts/2fa/", include("allauth.mfa.urls")),
    path("accounts/", include("identities.urls")),
    path("", include("tournaments.urls")),
    path("", include("payments.urls")),
    path("", include("shop.urls")),
    path("", include("scheduling.urls")),
    path("", include("decklists.urls")),
    path("", include("judging.urls")),
    path("", include("weekends.urls")),
]
if settings.ONLINE:
    urlpatterns.append(path("", include("online.urls")))
if settings.DEMO:
    urlpatterns.append(path("demo/", include("ronde.demo.views")))
