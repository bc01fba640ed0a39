"""Edits as clients describe them: Codex's patches, and the hunks of a unified diff."""

_ADD, _UPDATE, _DELETE, _MOVE = "*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "
BEGINNING = "*** Begin Patch"


class Replacement:
    """`old` became `new`."""

    def __init__(self, old: str, new: str, *, line: int = 0, below: str = "") -> None:
        self.old, self.new = old, new
        self.line = line  # Where `new` starts, if that is known.
        self.below = below  # Text that stands somewhere above it.


class FileEdit:
    """What is known of how a file was before. That may be nothing."""

    def __init__(self, path: str, *, original: str | None = None, steps: list[Replacement] | None = None) -> None:
        self.path, self.original, self.steps = path, original, steps or []
        self.moved_from = ""


def patched_files(patch: str) -> list[FileEdit]:
    sections: list[tuple[str, list[str]]] = []
    for line in patch.partition(BEGINNING)[2].replace("\r\n", "\n").split("\n"):
        if line.startswith("*** End Patch"):
            break
        if line.startswith((_ADD, _UPDATE, _DELETE)):
            sections.append((line, []))
        elif sections:
            sections[-1][1].append(line)
    edits = []
    for heading, lines in sections:
        path = heading.partition(": ")[2].strip()
        edit = FileEdit(path, steps=hunks(lines) if heading.startswith(_UPDATE) else [])
        if lines and lines[0].startswith(_MOVE):
            edit.path, edit.moved_from = lines[0].removeprefix(_MOVE).strip(), path
        edits.append(edit)
    return edits


def hunks(lines: list[str]) -> list[Replacement]:
    """Each starts at a line `@@`, which holds either line numbers or a line of the file above it."""
    groups: list[tuple[str, list[str]]] = [("", [])]
    for line in lines:
        if line.startswith("@@"):
            groups.append((line[2:].strip(), []))
        else:
            groups[-1][1].append(line)
    found = [hunk(body, *_place(heading)) for heading, body in groups]
    return [step for step in found if step.old != step.new]


def hunk(lines: list[str], line: int = 0, below: str = "") -> Replacement:
    old = "".join(f"{text[1:]}\n" for text in lines if text[:1] in ("", " ", "-"))
    new = "".join(f"{text[1:]}\n" for text in lines if text[:1] in ("", " ", "+"))
    return Replacement(old, new, line=line, below=below)


def _place(heading: str) -> tuple[int, str]:
    number = heading.partition(" +")[2].partition(" ")[0].partition(",")[0]
    if heading.startswith("-") and number.isdecimal() and len(number) < 10:
        return int(number), ""
    return 0, heading
