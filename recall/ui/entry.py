"""One entry's page, and what a person can do there."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from indexer.base.errors import MemError
from recall.entries.catalog import FILE_BY_TYPE
from recall.entries.view import undated
from recall.memory.browsing import body_of, body_to_correct
from recall.memory.page import PageMemory
from recall.ui.actions import Form, action, posted, redirect
from recall.ui.notices import Notice
from recall.ui.rendering import page, render


@page
def show(request: Request, memory: PageMemory) -> Response:
    dossier = memory.browsing.dossier(request.path_params["id"])
    return render(request, "entry.html", dossier=dossier, entry=dossier.entry, body=body_of(dossier.entry))


@page
def offer_correction(request: Request, memory: PageMemory) -> Response:
    dossier = memory.browsing.dossier(request.path_params["id"])
    entry = dossier.entry
    draft = {
        "entry": entry.id,
        "seen": dossier.version,
        "type": entry.type if entry.type in FILE_BY_TYPE else "lesson",
        "title": undated(entry.ref),
        "body": body_to_correct(entry),
    }
    return render(request, "correct.html", draft=draft, types=list(FILE_BY_TYPE))


@posted
def correct(request: Request, form: Form, memory: PageMemory) -> Response:
    """The version comes as `seen` and is checked here, so that a refusal can give back what was typed."""
    draft = {name: form[name] for name in ("entry", "seen", "type", "title", "body")}
    try:
        memory.require_unchanged({draft["entry"]: draft["seen"]})
        added = memory.add_entry(draft["type"], draft["title"], body=draft["body"], supersedes=draft["entry"])
    except MemError as error:
        refusal = Notice(str(error), is_refusal=True)
        return render(request, "correct.html", draft=draft, types=list(FILE_BY_TYPE), notice=refusal)
    notice = Notice(" ".join([f"Corrected. This entry supersedes {draft['entry']}.", *added.warnings]))
    return redirect(request, f"/entries/{added.written.id}", notice)


@action
def retire(form: Form, memory: PageMemory) -> str:
    retired = memory.retire(_entry_as_seen(form), reason=form.get("reason"))
    return " ".join(["Retired.", *retired.warnings])


@action
def bring_back(form: Form, memory: PageMemory) -> str:
    return " ".join(["Brought back.", *memory.retire(_entry_as_seen(form), undo=True).warnings])


@page
def ask_before_forgetting(request: Request, memory: PageMemory) -> Response:
    dossier = memory.browsing.dossier(request.path_params["id"])
    try:
        plan = memory.forget(dossier.entry.id, confirm=lambda _: False)
    except MemError as error:  # As for an entry in a file that `mem` only reads.
        return redirect(request, f"/entries/{dossier.entry.id}", Notice(str(error), is_refusal=True))
    return render(request, "forget.html", dossier=dossier, entry=dossier.entry, body=body_of(dossier.entry), plan=plan)


@action
def forget(form: Form, memory: PageMemory) -> str:
    gone = memory.forget(_entry_as_seen(form), confirm=True)
    return " ".join([f"Forgot {gone.id}.", *gone.warnings])


def _entry_as_seen(form: Form) -> str:
    """Only a form with a version has been checked, and so is known to name an entry of this project."""
    if "version" not in form:
        raise MemError("The form has no version.", "Load the page again.")
    return form["entry"]


ROUTES = [
    Route("/entries/{id}", show),
    Route("/entries/{id}/correct", offer_correction),
    Route("/entries/{id}/correct", correct, methods=["POST"]),
    Route("/entries/{id}/retire", retire, methods=["POST"]),
    Route("/entries/{id}/undo", bring_back, methods=["POST"]),
    Route("/entries/{id}/forget", ask_before_forgetting),
    Route("/entries/{id}/forget", forget, methods=["POST"]),
]
