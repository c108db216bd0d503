from django.urls import include, path

from judging.views import calls, deck_checks, floor, house_scale, issuing, penalties, report, rulebooks, rules

app_name = "judging"

_for_judges = [
    path("", floor.floor, name="floor"),
    path("board/", floor.board, name="board"),
    path("tables/<int:match>/", floor.table, name="table"),
    path("tables/<int:match>/watch/", floor.watch, name="watch"),
    path("tables/<int:match>/turn/", floor.turn, name="turn"),
    path("tables/<int:match>/extend/", floor.extend, name="extend"),
    path("tables/<int:match>/attend/", calls.attend, name="attend"),
    path("calls/<int:call>/claim/", calls.claim, name="claim_call"),
    path("calls/<int:call>/release/", calls.release, name="release_call"),
    path("calls/<int:call>/close/", calls.close, name="close_call"),
    path("players/<int:player>/", issuing.player, name="player"),
    path("players/<int:player>/penalty/", issuing.issue, name="issue"),
    path("spectators/", issuing.spectator, name="spectator"),
    path("spectators/penalty/", issuing.issue_to_spectator, name="issue_to_spectator"),
    path("penalties/", report.penalties, name="penalties"),
    path("penalties/<int:number>/", penalties.penalty, name="penalty"),
    path("penalties/<int:number>/amend/", penalties.amend, name="amend"),
    path("penalties/<int:number>/rescind/", penalties.rescind, name="rescind"),
    path("penalties/<int:number>/uphold/", penalties.uphold, name="uphold"),
    path("penalties/report/", report.report, name="report"),
    path("penalties/report/export/", report.export, name="export"),
    path("checks/", deck_checks.deck_checks, name="deck_checks"),
    path("checks/start/", deck_checks.start, name="start_check"),
    path("checks/<int:check>/", deck_checks.deck_check, name="deck_check"),
    path("checks/<int:check>/tick/", deck_checks.tick, name="tick"),
    path("checks/<int:check>/cancel/", deck_checks.cancel, name="cancel_check"),
]

urlpatterns = [
    path("events/<slug:event>/judging/", include(_for_judges)),
    path("events/<slug:event>/matches/<int:match>/call/", calls.call, name="call"),
    path("events/<slug:event>/calls/<int:call>/cancel/", calls.cancel, name="cancel_call"),
    path("events/<slug:event>/penalties/<int:number>/appeal/", penalties.appeal, name="appeal"),
    path("organisations/<slug:organisation>/penalties/", house_scale.house_scale, name="house_scale"),
    path("rules/", rules.games, name="rulebooks"),
    path("rules/<slug:game>/", rules.contents, name="rulebook"),
    path("rules/<slug:game>/glossary/", rules.glossary, name="glossary"),
    path("rules/<slug:game>/<str:number>/", rules.rule, name="rule"),
    path("administration/rulebooks/", rulebooks.manage, name="manage_rulebooks"),
    path("administration/rulebooks/<int:edition>/delete/", rulebooks.delete, name="delete_rulebook"),
]
