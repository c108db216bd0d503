from django.urls import path

from tournaments.views import alerts, claims, joining, phone, reports, seat

urlpatterns = [
    path("join/", joining.enter_code, name="enter_code"),
    path("join/<slug:code>/", joining.join, name="join"),
    path("join/<slug:code>/names/", claims.find_name, name="find_name"),
    path("events/<slug:event>/seat/withdraw-claim/", claims.withdraw, name="withdraw_claim"),
    path("events/<slug:event>/desk/claims/<int:claim>/", claims.answer, name="answer_claim"),
    path("me/<slug:token>/", joining.private_link, name="private_link"),
    path("profile/take-account/", joining.take_account, name="take_account"),
    path("profile/stay-guest/", joining.stay_guest, name="stay_guest"),
    path("events/<slug:event>/seat/", seat.seat, name="seat"),
    path("events/<slug:event>/seat/matches/", seat.history, name="own_matches"),
    path("events/<slug:event>/seat/<int:match>/report/", reports.report, name="report"),
    path("events/<slug:event>/seat/<int:match>/report-duel/", reports.report_seat, name="report_seat"),
    path("events/<slug:event>/control/<int:round_id>/accept-duels/", reports.accept_seats, name="accept_seat_reports"),
    path("events/<slug:event>/seat/mail/", alerts.own_mail, name="own_mail"),
    path("push/", alerts.push, name="push"),
    path("manifest.webmanifest", phone.manifest, name="manifest"),
    path("service-worker.js", phone.service_worker, name="service_worker"),
    path("offline/", phone.offline, name="offline"),
]
