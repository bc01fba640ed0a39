import json
import signal
import threading
import webbrowser
from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import flag, option
from recall.cli.reply import Reply, print_reply, print_warnings
from recall.cli.session import Session

app = App()


@app.command("mem ui", "mem ui --port 8080 --no-open")
def run(
    session: Session,
    *,
    port: Annotated[int, option("--port", "N", "where to listen on this machine; 0 picks a free one")] = 0,
    no_open: Annotated[bool, flag("--no-open", "only print the address, and open no browser")] = False,
) -> Reply:
    from recall.proving.runner import stop_signals
    from recall.ui.server import PageServer

    server = PageServer(session.project, port)
    for number in stop_signals():  # As Ctrl-C, so that a running check is ended and its copy cleared away.
        signal.signal(number, signal.default_int_handler)
    print_warnings(session.take_notices())
    if session.as_json:  # On one line, for a script that cannot wait for the stream to end.
        print(json.dumps({"url": server.url}), flush=True)
    else:
        print_reply(Reply(None, [f"The memory is at {server.url}", "Press Ctrl-C to stop."]), as_json=False)
    if not no_open:  # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    server.run()
    return Reply(None)  # The one reply was printed at the start.
