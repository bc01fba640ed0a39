"""`mem mcp`, as clients start it. It needs no typer, whose import would delay the first answer."""

from recall.cli.reply import Reply, print_warnings
from recall.cli.session import Session
from recall.mcp.stdio import serve_stdio


def serve(session: Session) -> Reply:
    project = session.project
    print_warnings(session.take_notices())
    serve_stdio(project)
    return Reply({})
