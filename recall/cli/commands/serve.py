import json
from functools import partial

from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply, print_reply

DEFAULT_PORT = 8765


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="(default: 127.0.0.1, this machine only)"
    )
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, metavar="N", help=f"0 picks a free one (default: {DEFAULT_PORT})"
    )
    parser.repeated("--allow-host", "NAME", "another Host header to accept, such as a proxy's name")
    parser.repeated("--allow-origin", "URL", "another Origin header to accept")
    parser.runs(run, "mem serve", "mem serve --allow-host mem.example.com")


def run(arguments: Arguments) -> Reply:
    from recall.mcp.http import serve_http

    announce = partial(_announce, as_json=hasattr(arguments, "json"))
    serve_http(
        arguments.project, arguments.host, arguments.port, arguments.allow_host, arguments.allow_origin, announce
    )
    raise SystemExit(0)  # The one reply was printed at the start.


def _announce(url: str, warnings: list[str], *, as_json: bool) -> None:
    if as_json:  # On one line, for a script that cannot wait for the stream to end.
        print(json.dumps({"url": url, "warnings": warnings}), flush=True)
    else:
        print_reply(Reply(None, [f"Serving at {url}"], warnings), as_json=False)
