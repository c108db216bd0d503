from django.conf import settings
from django.urls import path

from ronde.demo import views

app_name = "demo"
urlpatterns = [path("", views.guide, name="guide"), path("sign-in/", views.sign_in, name="sign_in")]
if settings.ONLINE:
    urlpatterns.append(path("practice/", views.practise, name="practice"))
