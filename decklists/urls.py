from django.urls import URLPattern

app_name = "decklists"
urlpatterns: list[URLPattern] = []
