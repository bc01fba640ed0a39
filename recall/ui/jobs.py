"""Starting a recheck or a run of learning, and the page that follows it."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from recall.memory.page import PageMemory
from recall.ui.actions import Form, posted, return_address
from recall.ui.background import Job, Work
from recall.ui.rendering import page, render


def start_job(request: Request, title: str, work: Work) -> Response:
    """For a `@posted` endpoint. `work` is given the memory to call, and the response leads to the job's page."""
    job = Job(title, work, request.app.state.memory, return_address(request))
    request.app.state.jobs.start(job)
    return RedirectResponse(f"/jobs/{job.id}", 303)


@posted
def recheck(request: Request, form: Form, memory: PageMemory) -> Response:
    """Each `receipt`, or else each `entry`'s receipts, or else all that are stale. `reaffirm` vouches for them."""
    named, reaffirm = form.getlist("receipt") or form.getlist("entry"), "reaffirm" in form
    title = "Reaffirm" if reaffirm else "Recheck"
    return start_job(request, title, lambda heard: heard.recheck(named, reaffirm=reaffirm))


@posted
def learn(request: Request, form: Form, memory: PageMemory) -> Response:
    """Each `commit`, or else the best candidates, with the named `check`, or else the one that is trusted."""
    commits, check = form.getlist("commit") or None, form.get("check") or None
    return start_job(request, "Learn from past fixes", lambda heard: heard.learn(commits, check=check))


@page
def show(request: Request, memory: PageMemory) -> Response:
    job = request.app.state.jobs.get(request.path_params["id"])
    # The state is read once, since it may change while the page is rendered.
    return render(request, "job.html", job=job, state=job.state, running_job=None)


@posted
def stop(request: Request, form: Form, memory: PageMemory) -> Response:
    job = request.app.state.jobs.get(request.path_params["id"])
    job.stop()
    return RedirectResponse(f"/jobs/{job.id}", 303)


ROUTES = [
    Route("/recheck", recheck, methods=["POST"]),
    Route("/learn", learn, methods=["POST"]),
    Route("/jobs/{id}", show),
    Route("/jobs/{id}/stop", stop, methods=["POST"]),
]
