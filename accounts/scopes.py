"""What each scope of an API token leaves of its user's permissions. A token never adds one."""

from collections.abc import Iterable

from accounts.models import TokenScope
from accounts.permissions import Permission

_P = Permission
PERMISSIONS_KEPT: dict[TokenScope, frozenset[Permission]] = {
    TokenScope.PLAY: frozenset(),
    TokenScope.RESULTS: frozenset({_P.ENTER_RESULTS, _P.EXTEND_TIME}),
    TokenScope.ROUNDS: frozenset({_P.RUN_ROUNDS, _P.CORRECT_RESULTS, _P.VIEW_LOG, _P.VIEW_BACKSTAGE}),
    TokenScope.ENTRIES: frozenset({_P.MANAGE_ENTRIES}),
    TokenScope.LISTS: frozenset({_P.MANAGE_LISTS, _P.VIEW_LISTS}),
    TokenScope.JUDGING: frozenset({_P.JUDGE, _P.HEAD_JUDGE, _P.EXTEND_TIME}),
    TokenScope.ORGANISE: frozenset(
        {_P.MANAGE_ORGANISATION, _P.MANAGE_STAFF, _P.CREATE_EVENTS, _P.MANAGE_EVENT, _P.EXPORT_EVENT}
    ),
    TokenScope.ADMINISTER: frozenset(),
}


def permissions_within(scopes: Iterable[str]) -> frozenset[Permission]:
    return frozenset(permission for scope in scopes for permission in PERMISSIONS_KEPT[TokenScope(scope)])


def scopes_keeping(permission: Permission) -> tuple[TokenScope, ...]:
    return tuple(scope for scope, kept in PERMISSIONS_KEPT.items() if permission in kept)
