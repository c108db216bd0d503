from django.urls import path

from ronde.administration import views

app_name = "administration"
urlpatterns = [
    path("", views.index, name="index"),
    path("get-ready/", views.get_ready, name="get_ready"),
    path("test-mail/", views.test_mail, name="test_mail"),
    path("accounts/", views.accounts, name="accounts"),
    path("accounts/<int:account>/allow/", views.allow, name="allow"),
    path("accounts/<int:account>/suspend/", views.suspend, name="suspend"),
    path("accounts/<int:account>/password-link/", views.password_link, name="password_link"),
    path("events/", views.events, name="events"),
    path("events/<slug:event>/hide/", views.hide, name="hide"),
]
