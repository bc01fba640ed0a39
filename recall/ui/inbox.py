"""The inbox, and the actions that settle what is in it."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from indexer.base.errors import MemError
from recall.memory.page import PageMemory
from recall.project.wording import counted
from recall.ui.actions import Form, action
from recall.ui.paging import page_number
from recall.ui.rendering import page, render
from recall.upkeep.overview.inbox import Part


@page
def show(request: Request, memory: PageMemory) -> Response:
    name = request.query_params.get("part", "")
    if name and name not in list(Part):
        raise MemError("The inbox has no such part.", f"Its parts are: {', '.join(Part)}.")
    only = Part(name) if name else None
    return render(request, "inbox.html", inbox=memory.overview.inbox(only, page_number(request)), only=only)


@action
def keep(form: Form, memory: PageMemory) -> str:
    """Each `entry` but the one to `keep` is retired in its favour."""
    others = [entry for entry in form.getlist("entry") if entry != form["keep"]]
    memory.retire(others, reason=form.get("reason"), replaced_by=form["keep"])
    return f"Kept {form['keep']}, and retired {counted(len(others), 'other')}. An entry's own page can undo that."


@action
def retire(form: Form, memory: PageMemory) -> str:
    memory.retire(form["entry"])
    return f"Retired {form['entry']}. Its own page can undo that."


@action
def decide_promotion(form: Form, memory: PageMemory) -> str:
    if form["decision"] not in ("approve", "reject"):
        raise MemError("A promotion can be approved or rejected.", "Load the page again.")
    promotion = memory.journal.decide(form["promotion"], approve=form["decision"] == "approve")
    return f"The promotion of “{promotion.pattern}” is {promotion.status.lower()}."


@action
def set_aside(form: Form, memory: PageMemory) -> str:
    memory.overview.set_aside(form["key"])
    return "Set aside. It stays out of your inbox until you bring it back."


@action
def bring_back(form: Form, memory: PageMemory) -> str:
    memory.overview.bring_back()
    return "What was set aside is back in the inbox."


ROUTES = [
    Route("/", show),
    Route("/inbox/keep", keep, methods=["POST"]),
    Route("/inbox/retire", retire, methods=["POST"]),
    Route("/inbox/promotion", decide_promotion, methods=["POST"]),
    Route("/inbox/set-aside", set_aside, methods=["POST"]),
    Route("/inbox/bring-back", bring_back, methods=["POST"]),
]
