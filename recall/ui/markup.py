"""What others wrote, made safe to show: it can neither run, nor fetch, nor hide, nor give away a credential."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape

from indexer.base import text
from indexer.secrets import mask

_DUNDER = re.compile(r"__[a-z][a-z_]{0,40}__")
_LINKED_SCHEMES = ("http://", "https://", "mailto:")


def inert(value: object) -> str:
    """Text with its credentials masked and its controls spelled out."""
    return text.inert(mask(text.well_formed(str(value))))


def markdown(source: str) -> Markup:
    # Once more afterwards, since an entity such as `&#x202e;` becomes a control only when it is rendered.
    return Markup(text.inert(_PARSER.render(inert(text.unify_newlines(source)))))


class _Renderer(RendererHTML):
    def image(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        image = tokens[idx]
        return f'<span class="image">[image: {escape(image.content or image.attrs["src"])}]</span>'

    def link_open(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        """A relative address means a file, and here it would lead to one of our own routes."""
        address = str(tokens[idx].attrs["href"])
        if address.lower().startswith(_LINKED_SCHEMES):
            return f'<a href="{escape(address)}" rel="noopener noreferrer">'
        return f'<a title="{escape(address)}">'

    def th_open(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        """Without its alignment, which is an inline style that the policy forbids."""
        return f"<{tokens[idx].tag}>"

    td_open = th_open


def _dunder(state: StateInline, silent: bool) -> bool:
    """Among programmers, `__init__` is a name far more often than a word in bold."""
    if not (name := _DUNDER.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += name[0]
    state.pos = name.end()
    return True


_PARSER = MarkdownIt("commonmark", {"html": False}, renderer_cls=_Renderer).enable(["table", "strikethrough"])
_PARSER.inline.ruler.before("emphasis", "dunder", _dunder)
