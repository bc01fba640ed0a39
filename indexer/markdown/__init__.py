"""Cut Markdown into the entries that a person would count. The rules are in docs/entries.md."""

from .cutting import cut, other_cuts
from .entries import Cut
from .escaping import inert_body
from .frontmatter import frontmatter_globs, split_frontmatter

__all__ = ["Cut", "cut", "frontmatter_globs", "inert_body", "other_cuts", "split_frontmatter"]
