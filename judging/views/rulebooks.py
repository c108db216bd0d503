"""An administrator imports and removes editions."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.views.access import FORM, POST, Audience, page, refusals_on, signed_in, submitted
from engine.games import get_game
from engine.rulebooks.files import LARGEST_FILE
from judging.actions.rulebooks import delete_edition, import_rulebook
from judging.forms.rulebooks import RulebookForm
from judging.models import Edition


@page(Audience.ADMINISTRATOR, FORM)
def manage(request: HttpRequest) -> HttpResponse:
    form = RulebookForm(submitted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            game, content = get_game(data["game"]), data["file"].read(LARGEST_FILE + 1)
            imported = import_rulebook(signed_in(request), game, content, data["edition"])
            words = {"edition": imported.edition, "count": imported.edition.rule_count}
            messages.success(request, _("Edition %(edition)s imported: %(count)s numbered rules and headings.") % words)
            if repeated := imported.rulebook.repeated:
                warning = _("These numbers appear twice; the second text stays under the rule above it: %(numbers)s")
                messages.warning(request, warning % {"numbers": ", ".join(repeated[:20])})
            return redirect("judging:manage_rulebooks")
    return render(request, "judging/rules/manage.html", {"form": form, "editions": Edition.objects.all()})


@page(Audience.ADMINISTRATOR, POST)
def delete(request: HttpRequest, edition: int) -> HttpResponse:
    delete_edition(signed_in(request), get_object_or_404(Edition, pk=edition))
    return redirect("judging:manage_rulebooks")
