"""Where each file and folder goes in the code map's picture."""

from collections.abc import Iterator
from typing import NamedTuple

import squarify

from recall.upkeep.overview.coverage import Area, Cover

_GAP = 3
_LINE = 21  # The height of a label.
_LETTER = 7.3  # The width of one, in the stylesheet's type.
_SMALLEST = 900  # What would cover less than this shares one tile, which also bounds their number.
_ROOMY = 75  # A folder shows its parts if it is this wide and high.


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


CANVAS = Box(0, 0, 1020, 600)


class Tile(NamedTuple):
    area: Area
    box: Box
    cover: Cover
    is_open: bool = False  # A folder, on which its parts are drawn.
    left_out: int = 0  # If set, the tile stands for so many small parts of `area`.

    @property
    def label(self) -> str:
        if self.left_out:
            return self.figure(f"+{self.left_out:,}", "more", 1)
        return self.fitted(f"{self.area.name}/" if self.area.parts else self.area.name)

    def figure(self, number: str, unit: str, line: int) -> str:
        """Without the unit if room is short. A number is never cut."""
        return next((text for text in (f"{number} {unit}", number) if self.fitted(text, line) == text), "")

    def fitted(self, text: str, line: int = 1) -> str:
        """As much of `text` as there is room for on that line."""
        letters = int((self.box.width - 14) / _LETTER)
        if letters < min(len(text), 6) or self.box.height < _LINE * line + _GAP:
            return ""
        return text if len(text) <= letters else f"{text[: letters - 1]}…"


def tiles(folder: Area) -> list[Tile]:
    """In the order of drawing: a folder comes before its parts."""
    return list(_tiles(folder, CANVAS))


def _tiles(folder: Area, within: Box) -> Iterator[Tile]:
    if not folder.parts:
        return
    scale = within.width * within.height / folder.weight
    shown = [part for part in folder.parts if part.weight * scale >= _SMALLEST]
    sizes = [part.weight * scale for part in shown]
    if small := folder.parts[len(shown) :]:
        sizes.append(sum(part.weight for part in small) * scale)
    boxes = [_with_gap(found) for found in squarify.squarify(sizes, *within)]
    for part, box in zip(shown, boxes, strict=False):
        is_open = bool(part.parts) and min(box.width, box.height) >= _ROOMY
        yield Tile(part, box, part.cover, is_open)
        if is_open:
            inside = Box(box.x + _GAP, box.y + _LINE + _GAP, box.width - 2 * _GAP, box.height - _LINE - 2 * _GAP)
            yield from _tiles(part, inside)
    if small:
        covers = {part.cover for part in small}
        yield Tile(folder, boxes[-1], next(cover for cover in Cover if cover in covers), left_out=len(small))


def _with_gap(found: dict[str, float]) -> Box:
    sides = (found["x"] + _GAP / 2, found["y"] + _GAP / 2, max(found["dx"] - _GAP, 1), max(found["dy"] - _GAP, 1))
    return Box(*(round(side, 1) for side in sides))
