"""What an endpoint receives: who calls, what the address names, and the checked input."""

from typing import Any, ClassVar

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from accounts.models import ApiToken, Organisation, TokenScope, User
from accounts.permissions import Actor, Permission, require, require_administrator
from accounts.views.access import Audience
from engine.games import Game, all_games

Access = Audience | Permission


class Call:
    prefix: ClassVar[str] = ""
    """The start of the address. `open` takes its parameters, and the endpoint the others."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.visitor: Actor = request.user
        self.token = request.auth if isinstance(request.auth, ApiToken) else None
        self.data: dict[str, Any] = {}
        self.query: dict[str, Any] = {}
        self.content = b""

    @property
    def actor(self) -> User:
        if not isinstance(self.visitor, User):
            raise PermissionDenied
        return self.visitor

    @property
    def own_token(self) -> ApiToken:
        if self.token is None:
            raise PermissionDenied
        return self.token

    def has_scope(self, scope: TokenScope) -> bool:
        return self.token is not None and scope in self.token.scopes

    def open(self, parameters: dict[str, Any]) -> None:
        """Look up what the prefix names."""

    def admit(self, access: Access) -> None:
        if access is Audience.ADMINISTRATOR:
            require_administrator(self.visitor)
        elif access not in (Audience.PUBLIC, Audience.SIGNED_IN, Audience.ACCOUNT) or (
            access is Audience.ACCOUNT and self.actor.is_guest
        ):
            raise PermissionDenied


class OrganisationCall(Call):
    prefix = "organisations/<slug:organisation>/"
    organisation: Organisation

    def open(self, parameters: dict[str, Any]) -> None:
        self.organisation = get_object_or_404(Organisation, slug=parameters.pop("organisation"))

    def admit(self, access: Access) -> None:
        if isinstance(access, Permission):
            require(self.visitor, access, self.organisation)
        else:
            super().admit(access)


class GameCall(Call):
    prefix = "games/<slug:game>/"
    game: Game

    def open(self, parameters: dict[str, Any]) -> None:
        self.game = game_named(parameters.pop("game"))


def game_named(key: str) -> Game:
    if key not in all_games():
        raise Http404
    return all_games()[key]
