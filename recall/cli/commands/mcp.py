from recall.cli.frame import App
from recall.cli.reply import Reply
from recall.cli.session import Session

app = App()


@app.command("mem mcp -d path/to/project")
def run(session: Session) -> Reply:
    from recall.cli.serving import serve

    return serve(session)
