from typing import Annotated

from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import (
    argument,
    flag,
)
from recall.cli.reply import Reply, listing
from recall.cli.session import Session
from recall.project.wording import counted

app = App()


@app.action("add", "Search a file or folder too. It is only read", "mem source add docs/adr")
def add(
    session: Session,
    *,
    path: Annotated[str, argument("PATH", "Markdown in this project")],
    external: Annotated[bool, flag("--external", "allow a path outside the project; only you will search it")] = False,
) -> Reply:
    added = session.memory.sources.add(path, external=external)
    written = {"id": added.path, **camel_cased(added, without="warnings")}
    line = f"Added {added.path}: {counted(added.entries, 'entry', 'entries')}."
    return Reply({"written": written, "warnings": added.warnings}, [line], added.warnings)


@app.action("list", "List the sources")
def list_sources(session: Session) -> Reply:
    sources = session.memory.sources.list()
    lines = [f"{source.path} (external)" if source.external else source.path for source in sources]
    return Reply(listing(sources), lines or ["No sources. Add one with: mem source add PATH"])


@app.action("remove", "Stop searching a source. Its files stay")
def remove(session: Session, *, path: Annotated[str, argument("PATH", "as `mem source list` shows it")]) -> Reply:
    source = session.memory.sources.remove(path)
    return Reply({"removed": camel_cased(source)}, [f"Removed the source {source.path}. Its files are untouched."])
