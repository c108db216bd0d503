from django.urls import include, path

from shop.views import calendar, front, repeats

_of_an_organisation = [
    path("logo.png", front.logo, name="logo"),
    path("legal/", front.legal_page, {"kind": "legal"}, name="legal"),
    path("privacy/", front.legal_page, {"kind": "privacy"}, name="privacy"),
    path("settings/front/", front.edit, name="front"),
    path("settings/legal/", front.edit_legal, name="edit_legal"),
    path("settings/website/", calendar.website, name="website"),
    path("calendar/", calendar.month, name="month"),
    path("calendar.ics", calendar.feed, name="feed"),
    path("embed/calendar/", calendar.framed_month, name="framed_month"),
    path("embed/series/<slug:league>/", calendar.framed_league, name="framed_league"),
]
_of_a_repeat = [
    path("", repeats.repeat, name="repeat"),
    path("end/", repeats.end, name="end_repeat"),
    path("skip/", repeats.skip, name="skip"),
    path("restore/", repeats.restore, name="restore"),
    path("publish/", repeats.publish, name="publish_repeat"),
    path("following/", repeats.change_following_dates, name="following"),
]

app_name = "shop"
urlpatterns = [
    path("my-shop/", front.mine, name="mine"),
    path("legal/", front.site_legal_page, {"kind": "legal"}, name="site_legal"),
    path("privacy/", front.site_legal_page, {"kind": "privacy"}, name="site_privacy"),
    path("administration/legal/", front.edit_site_legal, name="edit_site_legal"),
    path("colours/<slug:colour>.css", front.colours, name="colours"),
    path("organisations/<slug:organisation>/", include(_of_an_organisation)),
    path("events/<slug:event>/settings/repeat/", include(_of_a_repeat)),
]
