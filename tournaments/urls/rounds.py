from django.urls import path

from tournaments.views import control, pairings, results, seat

urlpatterns = [
    path("events/<slug:event>/seat/", seat.seat, name="seat"),
    path("events/<slug:event>/seat/<int:match>/report/", seat.report, name="report"),
    path("events/<slug:event>/pairings/", pairings.pairings, name="pairings"),
    path("events/<slug:event>/pairings/<int:number>/", pairings.pairings, name="pairings"),
    path("events/<slug:event>/control/", control.control, name="control"),
    path("events/<slug:event>/control/pair/", control.pair, name="pair"),
    path("events/<slug:event>/control/review/", control.review, name="review"),
    path("events/<slug:event>/control/finish/", control.finish, name="finish"),
    path("events/<slug:event>/control/<int:round_id>/publish/", control.publish, name="publish"),
    path("events/<slug:event>/control/<int:round_id>/discard/", control.discard, name="discard"),
    path("events/<slug:event>/control/<int:round_id>/clock/", control.clock, name="clock"),
    path("events/<slug:event>/control/<int:round_id>/accept/", results.accept, name="accept_reports"),
    path("events/<slug:event>/results/", results.results, name="results"),
    path("events/<slug:event>/results/<int:match>/", results.result, name="result"),
    path("events/<slug:event>/results/<int:match>/clear/", results.clear, name="clear_result"),
]
