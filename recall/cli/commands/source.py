from typing import Annotated

from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import argument, choice, flag, repeated
from recall.cli.reply import Reply, listing
from recall.cli.session import Session
from recall.entries.source_settings import Shape
from recall.entries.sources import Source
from recall.project.wording import counted

app = App()


@app.action("add", "Search a file or folder too. It is only read", "mem source add docs/adr")
def add(
    session: Session,
    *,
    path: Annotated[str, argument("PATH", "a document or a folder in this project")],
    external: Annotated[bool, flag("--external", "allow a path outside the project; only you will search it")] = False,
    exclude: Annotated[list[str], repeated("--exclude", "GLOB", "files or folders in it to leave out")],
    shape: Annotated[
        str | None, choice("--shape", Shape, "whether each file is one document or a log of many (default: auto)")
    ] = None,
) -> Reply:
    added = session.memory.sources.add(path, external=external, exclude=exclude, shape=shape)
    written = {"id": added.path, **camel_cased(added, without="warnings")}
    line = f"Added {added.path}: {counted(added.entries, 'entry', 'entries')}."
    return Reply({"written": written, "warnings": added.warnings}, [line], added.warnings)


@app.action("list", "List the sources")
def list_sources(session: Session) -> Reply:
    sources = session.memory.sources.list()
    lines = [_described(source) for source in sources]
    return Reply(listing(sources), lines or ["No sources. Add one with: mem source add PATH"])


@app.action("remove", "Stop searching a source. Its files stay")
def remove(session: Session, *, path: Annotated[str, argument("PATH", "as `mem source list` shows it")]) -> Reply:
    source = session.memory.sources.remove(path)
    return Reply({"removed": camel_cased(source)}, [f"Removed the source {source.path}. Its files are untouched."])


def _described(source: Source) -> str:
    notes = ["external"] if source.external else []
    if source.shape is not Shape.AUTO:
        notes.append(f"each file is a {source.shape}")
    if source.exclude:
        notes.append(f"without {', '.join(source.exclude)}")
    return f"{source.path} ({'; '.join(notes)})" if notes else source.path
