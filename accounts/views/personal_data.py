from functools import wraps
from typing import Any

from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.actions.personal_data import delete_account, export_account, obstacles_to_deletion
from accounts.views.access import FORM, Audience, View, page, signed_in


def _after_proof(view: View) -> View:
    """Ask for the password again, unless it was just given. A guest has none."""
    proving = reauthentication_required(view)

    @wraps(view)
    def choose(request: HttpRequest) -> HttpResponseBase:
        chosen: View = proving if signed_in(request).has_usable_password() else view
        return chosen(request)

    return choose


@page(Audience.SIGNED_IN, FORM)
@_after_proof
def manage(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.POST.get("confirm"):
        delete_account(user)
        logout(request)
        messages.success(request, _("Your account is deleted."))
        return redirect("/")
    return render(request, "accounts/personal_data.html", {"obstacles": obstacles_to_deletion(user)})


@page(Audience.SIGNED_IN)
@_after_proof
@never_cache
def download(request: HttpRequest) -> HttpResponse:
    return account_file(export_account(signed_in(request)))


def account_file(sections: dict[str, Any]) -> HttpResponse:
    return JsonResponse(
        sections,
        json_dumps_params={"ensure_ascii": False, "indent": 2},
        headers={"Content-Disposition": 'attachment; filename="ronde-account.json"'},
    )
