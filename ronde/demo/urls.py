from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from accounts.models import User
from accounts.views.access import POST, Audience, page, previous_page
from ronde.demo.people import email_of


@page(Audience.PUBLIC, POST)
def sign_in(request: HttpRequest) -> HttpResponse:
    login(request, get_object_or_404(User, email=email_of(request.POST.get("part", ""))))
    return redirect(previous_page(request) if request.POST.get("next") else "/")


app_name = "demo"
urlpatterns = [path("sign-in/", sign_in, name="sign_in")]
