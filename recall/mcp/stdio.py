"""`mem mcp`: the tools on standard input and output, for the user of this machine."""

import signal

from recall.mcp.wire import Wire
from recall.project.root import Project


def serve_stdio(project: Project) -> None:
    """Until the client has closed standard input, and has had every reply."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # There is nothing to tidy yet.
    wire = Wire()
    # Only now, so that the client is greeted while the SDK and the tools load.
    from recall.mcp.owner_session import run_session

    run_session(project, wire)
