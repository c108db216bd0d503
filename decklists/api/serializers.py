from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.permissions import Permission
from decklists.models import Decklist
from engine.decks.problems import Severity, Status
from tournaments.api.serializers import PlayerName
from web.api.fields import LinkField, LocalisedField, ModelOutput, Output


def sections_field(source: str) -> serializers.DictField:
    copies = serializers.DictField(child=serializers.IntegerField())
    return serializers.DictField(child=copies, source=source, help_text="By section, the copies of each card.")


class ProblemSerializer(Output):
    code = serializers.CharField()
    severity = serializers.ChoiceField([each.value for each in Severity])
    message = LocalisedField()
    rule = serializers.CharField()
    line = serializers.IntegerField(allow_null=True)
    card = serializers.CharField()
    suggestions = serializers.ListField(child=serializers.CharField())


class VerdictSerializer(Output):
    status = serializers.ChoiceField([each.value for each in Status])
    sections = sections_field("deck.sections")
    problems = ProblemSerializer(many=True)


class ListReview(Output):
    status = serializers.ChoiceField(Decklist.Status.values)
    problems = ProblemSerializer(many=True)
    text = serializers.CharField()
    origin = serializers.ChoiceField(Decklist.Origin.values)
    reason = serializers.CharField()
    submitted_at = serializers.DateTimeField()


class DecklistSerializer(ModelOutput):
    url = LinkField(source="get_absolute_url")
    player = PlayerName()
    format = serializers.CharField(source="format_key")
    sections = sections_field("deck.sections")
    text = serializers.SerializerMethodField(help_text="For the game `other`, whose lists have no sections.")
    review = serializers.SerializerMethodField(help_text="Null except for staff and the list's own team.")

    class Meta:
        model = Decklist
        fields = ["id", "url", "player", "format", "from_stage", "version", "is_current", "name", "archetype"]
        fields += ["from_round", "sections", "text", "review"]

    def get_text(self, decklist: Decklist) -> str | None:
        return decklist.text if decklist.is_text else None

    @extend_schema_field(ListReview(allow_null=True))
    def get_review(self, decklist: Decklist) -> Any:
        viewer = self.context["request"].viewer
        is_own = viewer.player is not None and viewer.player.entry_id == decklist.player.entry_id
        return ListReview(decklist).data if is_own or viewer.may(Permission.VIEW_LISTS) else None
