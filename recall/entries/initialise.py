"""Starting a project's memory."""

from indexer.base.lock import locked
from indexer.base.storage import make_folder, write_new
from recall.entries import templates
from recall.entries.catalog import FILE_BY_TYPE
from recall.project.root import MEMORY, Project


def initialise(project: Project) -> list[str]:
    """Create what is missing, and return its paths."""
    folder = project.path(MEMORY)
    files = {FILE_BY_TYPE[entry_type]: header for entry_type, header in templates.HEADERS.items()}
    files |= {"context.md": templates.CONTEXT, "config.toml": templates.SETTINGS}
    with locked(folder):
        created = [name for name, text in files.items() if write_new(folder / name, text)]
        created += templates.prepare_for_git(folder)
        make_folder(project.path(f"{MEMORY}/sessions"))
    return [f"{MEMORY}/{name}" for name in created]
