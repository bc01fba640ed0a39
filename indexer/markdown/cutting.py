"""Cut a file as one document or as a log."""

from typing import NamedTuple

from . import entries, signals
from .blocks import H3, scan
from .content import Content
from .dates import find_date
from .document import document_entries, file_date
from .entries import Cut, Place
from .frontmatter import split_frontmatter
from .logs import Log, pieces_of
from .marked import lift_marked
from .outline import Page
from .shape import guess_shape

# Every way to cut a file, from coarse to fine. An opening is a section without its subsections.
GRAINS = ("document", "log", "sections", "openings", "blocks")


class Lifted(NamedTuple):
    front: dict[str, str]
    front_size: int
    marked: list[Cut]
    rest: Content


def lift(text: str) -> Lifted:
    """Take the frontmatter and the marked entries out of a text."""
    front, front_size = split_frontmatter(text)
    front = {key.lower(): value for key, value in front.items() if value and not value.startswith("{{")}
    lines = [""] * front_size + text.split("\n")[front_size:]
    marked, page = lift_marked(Page(lines, scan(lines, front_size), list(range(1, len(lines) + 1))))
    return Lifted(front, front_size, marked, Content(page))


def cut(text: str, *, name: str = "", h3_entries: bool = False, shape: str | None = None) -> list[Cut]:
    """Cut decoded Markdown with LF line ends into entries, in file order.

    `name` is the file's name. With `h3_entries`, each `###` heading is known to open an entry.
    `shape` is one of `GRAINS`. Without it, the file's own signs tell a document from a log.
    """
    front, front_size, marked, content = lift(text)
    page = content.page
    place = Place("", file_date(front, name) or find_date(content.title))
    match shape or guess_shape(content, front, name, h3_entries=h3_entries):
        case "unused":
            found = []
        case "log":
            found = list(Log(content, h3_entries=h3_entries).cut(place))
        case "sections":
            found = [entries.section_entry(s, place) for s in content.sections]
        case "openings":
            sections = [s for s in content.sections if not s.children or s.children[0].level <= H3]
            found = [entries.section_entry(s, place, s.own_stop) for s in sections if s.blocks]
        case "blocks":
            owners = (content.root, *content.titles, *content.sections)
            found = [entries.block_entry(page, piece, place) for s in owners for piece in pieces_of(s.blocks)]
        case _:
            whole = document_entries(content, front, front_size, name)
            found = [entry for entry in whole if shape or not signals.is_template(name, entry.title, entry.body)]
    return sorted(found + marked, key=lambda entry: entry.line)
