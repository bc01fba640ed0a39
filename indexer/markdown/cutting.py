"""Cut a file as one document or as a log."""

from . import entries, signals
from .blocks import H3, scan
from .content import Content
from .dates import find_date
from .entries import Cut, Place
from .frontmatter import split_frontmatter
from .logs import cut_log, pieces_of
from .marked import lift_marked
from .outline import Page
from .shape import is_adr, is_document

# Every way to cut a file, from coarse to fine. An opening is a section without its subsections.
GRAINS = ("document", "log", "sections", "openings", "blocks")


def cut(text: str, *, name: str = "", h3_entries: bool = False, shape: str | None = None) -> list[Cut]:
    """Cut decoded Markdown with LF line ends into entries, in file order.

    `name` is the file's name. With `h3_entries`, each `###` heading is known to open an entry.
    `shape` is one of `GRAINS`. Without it, the file's own signs tell a document from a log.
    """
    file = _File(text, name)
    content, page, place = file.content, file.content.page, file.place
    match shape or ("document" if is_document(content, file.front, name, h3_entries=h3_entries) else "log"):
        case "log":
            found = cut_log(content, place, h3_entries=h3_entries)
        case "sections":
            found = [entries.section_entry(page, s.start, s.stop, s.title, place) for s in content.root.descendants()]
        case "openings":
            sections = [s for s in content.root.descendants() if not s.children or s.children[0].level <= H3]
            found = [
                entries.section_entry(page, s.start, s.own_stop, s.title, place) for s in sections if content.of(s)
            ]
        case "blocks":
            owners = (content.root, *content.titles, *content.root.descendants())
            found = [entries.block_entry(page, piece, place) for s in owners for piece in pieces_of(content.of(s))]
        case _:
            found = [entry for entry in file.whole() if shape or not signals.is_template(name, entry.title, entry.body)]
    return sorted(found + file.marked, key=lambda entry: entry.line)


class _File:
    def __init__(self, text: str, name: str) -> None:
        front, self._front_size = split_frontmatter(text)
        self.front = {key.lower(): value for key, value in front.items() if value and not value.startswith("{{")}
        lines = [""] * self._front_size + text.split("\n")[self._front_size :]
        self.marked, page = lift_marked(Page(lines, scan(lines, self._front_size), list(range(1, len(lines) + 1))))
        self.content = Content(page)
        self.place = Place("", entries.file_date(self.front, name) or find_date(self.content.title))
        self._name = name

    def whole(self) -> list[Cut]:
        """The file as one entry, or as none if it is empty."""
        content, titles = self.content, self.content.titles
        if not (titles or content.preface or content.root.children or "description" in self.front):
            return []
        if not titles and not content.preface and "title" not in self.front:
            titles = [first for first in content.root.children[:1] if not signals.is_part(first.title)]
        heading = titles[0].start if titles else None
        entry = entries.file_entry(content.page, self.front, heading, self._name, is_adr=is_adr(content, self._name))
        # An entry that is all frontmatter ends where the frontmatter does.
        return [entry._replace(end_line=max(entry.end_line, self._front_size))]
