import json
from functools import partial
from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import option, repeated
from recall.cli.reply import Reply, print_reply
from recall.cli.session import Session

app = App()

DEFAULT_PORT = 8765


@app.command("mem serve", "mem serve --allow-host mem.example.com")
def run(
    session: Session,
    *,
    host: Annotated[
        str, option("--host", "ADDRESS", "where to listen; by default, for this machine only")
    ] = "127.0.0.1",
    port: Annotated[int, option("--port", "N", "0 picks a free one")] = DEFAULT_PORT,
    allow_host: Annotated[
        list[str], repeated("--allow-host", "NAME", "another Host header to accept, such as a proxy's name")
    ],
    allow_origin: Annotated[list[str], repeated("--allow-origin", "URL", "another Origin header to accept")],
) -> Reply:
    from recall.mcp.http import serve_http

    serve_http(session.project, host, port, allow_host, allow_origin, partial(_announce, session))
    return Reply(None)  # The one reply was printed at the start.


def _announce(session: Session, url: str, warnings: list[str]) -> None:
    warnings = session.take_notices() + warnings
    if session.as_json:  # On one line, for a script that cannot wait for the stream to end.
        print(json.dumps({"url": url, "warnings": warnings}), flush=True)
    else:
        print_reply(Reply(None, [f"Serving at {url}"], warnings), as_json=False)
