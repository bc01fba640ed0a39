"""Make any text safe to write as the body of one `###` entry."""

from indexer.base.text import unify_newlines

from . import blocks
from .blocks import BLANK, FENCE, H3, H6, MARKER, OPEN_COMMENT
from .conflicts import MARKER_LINE


def inert_body(body: str) -> str:
    """Change `body` as little as possible so that it can neither end its entry nor swallow the next."""
    lines = unify_newlines(body).split("\n")
    kinds = [blocks.classify(line) for line in lines]
    ends = blocks.span_ends(lines, kinds, range(len(lines)))
    span_end, closing_fence = -1, ""
    follows_text = False
    for index, (line, kind) in enumerate(zip(lines, kinds, strict=True)):
        if index <= span_end:
            # BMAD+ opens a section at `###` in column one even inside a fence.
            # Only a marker in column one can end a section early, so a fenced copy is moved too.
            if blocks.SECTION_OPENER.match(line) or (kind == MARKER and line[0] == "<"):
                lines[index] = " " + line
            follows_text = False
            continue
        if kind in (FENCE, OPEN_COMMENT) and index in ends:
            span_end = ends[index]
        elif kind == FENCE and (fence := blocks.FENCE_LINE.match(line)):
            span_end = len(lines)
            closing_fence = " " * len(fence[1].expandtabs(4)) + fence[2]
        elif (
            kind <= H3
            or kind in (MARKER, OPEN_COMMENT)
            or blocks.SECTION_OPENER.match(line)
            or (line.startswith(("<", ">")) and MARKER_LINE.match(line))
            or (follows_text and blocks.UNDERLINE_LINE.match(line))
        ):
            indent = len(line) - len(line.lstrip())
            lines[index] = f"{line[:indent]}\\{line[indent:]}"
        follows_text = lines[index] != line or (kind > H6 and kind != BLANK)
    if closing_fence:
        lines.insert(len(lines) - (lines[-1] == ""), closing_fence)
    return "\n".join(lines)
