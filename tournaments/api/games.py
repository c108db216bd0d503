from rest_framework import serializers

from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Output, Wording
from accounts.views.access import Audience
from engine.games import Build, Game, all_games

api = Endpoints("Games")


class FormatSerializer(Output):
    key = serializers.CharField()
    name = Wording()
    build = serializers.ChoiceField([build.value for build in Build])
    pod_size = serializers.IntegerField()
    team_size = serializers.IntegerField()
    wins_needed = serializers.IntegerField()


class ListExport(Output):
    key = serializers.CharField()
    name = Wording(source="label")


class GameSerializer(Output):
    key = serializers.CharField()
    name = serializers.CharField()
    formats = FormatSerializer(many=True)
    list_exports = ListExport(many=True, source="decks.exports")


@api.get("games/", Audience.PUBLIC, GameSerializer, paged=True)
def list_games(call: Call) -> list[Game]:
    return list(all_games().values())
