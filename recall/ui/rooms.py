"""Rooms, with their logs and their facts."""

from collections import Counter

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from indexer.base.errors import MemError
from recall.memory.page import PageMemory
from recall.ui.actions import Form, action
from recall.ui.paging import page_number
from recall.ui.rendering import page, render
from recall.upkeep.overview.paging import paged

_FACTS_A_PAGE = 20


@page
def index(request: Request, memory: PageMemory) -> Response:
    facts = memory.facts.list()
    counts = Counter((fact.room, fact.status) for fact in facts)
    rooms = [(room, memory.overview.room_log(room.id) if room.memory else None) for room in memory.rooms.list()]
    return render(request, "rooms.html", rooms=rooms, facts=counts, warnings=facts.warnings)


@page
def show(request: Request, memory: PageMemory) -> Response:
    name = request.path_params["room"]
    log, facts = memory.overview.room_log(name, page_number(request)), memory.facts.list(name)
    room = next((room for room in memory.rooms.list() if room.id == name), None)
    if room is None:
        raise MemError("No room has that id.", "See the list of rooms.")
    shown = paged(facts[::-1], page_number(request, "facts"), _FACTS_A_PAGE)
    return render(request, "room.html", room=room, log=log, facts=shown, warnings=facts.warnings)


@action
def decide_fact(form: Form, memory: PageMemory) -> str:
    steps = {"approve": memory.facts.approve, "reject": memory.facts.reject, "retire": memory.facts.retire}
    if form["decision"] not in steps:
        raise MemError("A fact can be approved, rejected or retired.", "Load the page again.")
    fact = steps[form["decision"]](form["fact"], room=form["room"])
    return f"The fact {fact.id} is {fact.status}."


@action
def keep_fact(form: Form, memory: PageMemory) -> str:
    memory.overview.keep_fact(form["room"], form["fact"], form["rival"])
    return f"Kept the fact {form['fact']}, and withdrew {form['rival']}."


ROUTES = [
    Route("/rooms", index),
    Route("/rooms/{room}", show),
    Route("/facts/decide", decide_fact, methods=["POST"]),
    Route("/facts/keep", keep_fact, methods=["POST"]),
]
