from django.urls import path

from tournaments.views import cuts, exports, limited, recomputation, series, stages, standings, teams

urlpatterns = [
    path("events/<slug:event>/standings/", standings.standings, name="standings"),
    path("events/<slug:event>/bracket/", standings.bracket, name="bracket"),
    path("events/<slug:event>/seat/chances/", standings.chances, name="chances"),
    path("events/<slug:event>/pairings/<int:number>/check/", recomputation.check, name="check_round"),
    path("events/<slug:event>/pairings/<int:number>/draw.json", recomputation.draw, name="round_draw"),
    path("events/<slug:event>/pods/", limited.pods, name="pods"),
    path("events/<slug:event>/control/pods/", limited.seat_pods, name="seat_pods"),
    path("events/<slug:event>/control/building/", limited.building, name="building"),
    path("events/<slug:event>/control/cut/", cuts.cut, name="cut"),
    path("events/<slug:event>/control/cut/undo/", cuts.uncut, name="undo_cut"),
    path("events/<slug:event>/results/<int:match>/seats/", teams.seat_results, name="seat_results"),
    path("events/<slug:event>/settings/structure/", stages.structure, name="structure"),
    path("events/<slug:event>/settings/structure/add/", stages.add, name="add_stage"),
    path("events/<slug:event>/settings/structure/teams/", stages.teams, name="team_size"),
    path("events/<slug:event>/settings/structure/<int:stage>/remove/", stages.remove, name="remove_stage"),
    path("events/<slug:event>/settings/structure/<int:stage>/scoring/", stages.scoring, name="scoring"),
    path("organisations/<slug:organisation>/series/", series.index, name="all_series"),
    path("organisations/<slug:organisation>/series/new/", series.edit, name="new_series"),
    path("organisations/<slug:organisation>/series/<slug:series>/", series.show, name="series"),
    path(
        "organisations/<slug:organisation>/series/<slug:series>/table.<slug:extension>",
        exports.series_spreadsheet,
        name="series_spreadsheet",
    ),
    path("organisations/<slug:organisation>/series/<slug:series>/edit/", series.edit, name="edit_series"),
    path("organisations/<slug:organisation>/series/<slug:series>/delete/", series.delete, name="delete_series"),
]
