"""Cut Markdown into the entries that a person would count. The rules are in docs/entries.md."""

from .cutting import GRAINS, cut
from .entries import Cut
from .escaping import inert_body
from .frontmatter import frontmatter_globs, split_frontmatter

__all__ = ["GRAINS", "Cut", "cut", "frontmatter_globs", "inert_body", "split_frontmatter"]
