from recall.cli.frame import App
from recall.cli.reply import Reply, print_warnings
from recall.cli.session import Session

app = App()


@app.command("mem mcp -d path/to/project")
def run(session: Session) -> Reply:
    from recall.mcp.stdio import serve_stdio

    project = session.project
    print_warnings(session.take_notices())
    serve_stdio(project)
    return Reply({})
