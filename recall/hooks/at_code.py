"""What is news to an agent that has just edited or read a file, or seen a command fail."""

from contextlib import suppress
from typing import TYPE_CHECKING

from indexer.base.words import join_words
from recall.hooks.conversation import Conversation, Deed, Depth
from recall.hooks.lines import depth_of, entry_lines, fix_line, framed, harmless, title_line
from recall.hooks.patches import FileEdit
from recall.hooks.undoing import text_before
from recall.hooks.watch import Watch
from recall.memory.advice import Advice
from recall.memory.at_code import AtCode
from recall.memory.hurried import StillIndexingError
from recall.project.wording import list_some

if TYPE_CHECKING:
    from recall.code.undone import Undone

_MOST_ENTRIES = 5
_MOST_FIXES = 3
_MOST_TITLES = 3
_CHARACTERS = 3000


def news_of(
    watch: Watch,
    conversation: Conversation,
    edits: dict[str, FileEdit],
    reads: list[str],
    failed_tests: list[str],
    errors: list[str],
    *,
    speaks: bool,
    with_fixes: bool,
) -> str:
    """Even where it does not speak, it notes the guarded code that was changed, for the stop hook."""
    with suppress(StillIndexingError), watch.memory.at_code() as code:
        news = _News(code, watch, conversation)
        news.of_edits(edits, with_fixes=with_fixes)
        news.of_failure(failed_tests, errors)
        news.of_reads(reads)
        return news.tell() if speaks else ""
    return ""


class _News:
    def __init__(self, code: AtCode, watch: Watch, conversation: Conversation) -> None:
        self._code, self._watch, self._conversation = code, watch, conversation
        self._edited: list[str] = []
        self._read: list[str] = []
        self._touched: list[Advice] = []
        self._failed: list[Advice] = []
        self._undone: list[Undone] = []

    def of_edits(self, edits: dict[str, FileEdit], *, with_fixes: bool) -> None:
        self._edited = list(edits)
        before = {path: text_before(edit, self._code.content(path)) for path, edit in edits.items()}
        self._touched = self._code.touched_by(before)
        if with_fixes:
            self._undone = self._code.fixes_undone_by(before, self._touched)
        if any(not self._watch.may_cover(path) and self._code.is_watched(path) for path in edits):
            self._watch.discard()
        if guarded := [advice.id for advice in self._touched if advice.guards]:
            self._conversation.note(Deed.TOUCHED, *guarded)

    def of_reads(self, paths: list[str]) -> None:
        self._read = paths

    def of_failure(self, tests: list[str], errors: list[str]) -> None:
        if errors:
            self._failed = self._code.guarded_by(tests, self._watch.guard_files) or self._code.holding(errors)

    def tell(self) -> str:
        """After this, the conversation knows it."""
        failed, more_failed = self._claimed(self._failed)
        touched, more_touched = self._claimed(self._touched)
        lines = [
            *_section("On this failure", entry_lines(failed, _CHARACTERS), more_failed, "mem recheck --dry-run"),
            *_section("On the code just changed", entry_lines(touched, _CHARACTERS), more_touched, "mem review"),
            *self._past_fixes(),
            *self._titles(),
        ]
        for path in {*self._edited, *self._read}:
            self._put_up_fence(path)
        return framed("\n".join(lines)) if lines else ""

    def _put_up_fence(self, path: str) -> None:
        """So that the next edit beside the entries' code need not open the memory."""
        symbols = self._code.symbols_at_stake(path, self._may_be_news)
        fence = self._code.fence(path, symbols)
        self._conversation.keep(f"{self._watch.edition} {path}", fence)
        if fence and symbols == self._code.symbols_at_stake(path, lambda *_: True):
            self._watch.keep_fence(path, self._code.content(path) or b"", fence)

    def _claimed(self, found: list[Advice]) -> tuple[list[Advice], int]:
        """Those that are news, and how many more there was no room for."""
        new = [advice for advice in found if not self._conversation.knows(advice.id, depth_of(advice))]
        chosen = [advice for advice in new[:_MOST_ENTRIES] if self._conversation.tell(advice.id, depth_of(advice))]
        return chosen, len(new[_MOST_ENTRIES:])

    def _past_fixes(self) -> list[str]:
        new = [undone for undone in self._undone if not self._conversation.has(undone.fix.commit)]
        lines = [fix_line(undone) for undone in new[:_MOST_FIXES] if self._conversation.claim(undone.fix.commit)]
        heading = "The edit removes or rewrites lines of (`git show COMMIT` says why they were there)"
        return _section(heading, lines, len(new[_MOST_FIXES:]), "mem review")

    def _titles(self) -> list[str]:
        """An entry whose code has changed comes whole, with its warning."""
        found, unjudged = self._code.about(self._read)
        depths = {advice.id: depth_of(advice) if advice.caution else Depth.TITLE for advice in found}
        new = [advice for advice in found if not self._conversation.knows(advice.id, depths[advice.id])]
        chosen = [advice for advice in new[:_MOST_TITLES] if self._conversation.tell(advice.id, depths[advice.id])]
        if not chosen:
            return []
        room = _CHARACTERS // _MOST_TITLES
        lines = [entry_lines([advice], room)[0] if advice.caution else title_line(advice) for advice in chosen]
        command = join_words(["mem", "recall", *(word for path in self._read[:3] for word in ("--path", path))])
        heading = f"On {list_some(self._read, 3)} (`mem show ID` gives an entry's text)"
        return _section(heading, lines, len(new[_MOST_TITLES:]) + unjudged, command)

    def _may_be_news(self, entry_id: str, has_receipt: bool) -> bool:
        return not self._conversation.knows(entry_id, Depth.CHANGED if has_receipt else Depth.TEXT)


def _section(heading: str, lines: list[str], more: int, command: str) -> list[str]:
    if not lines:
        return []
    rest = [harmless(f"{more:,} more: {command}")] if more else []
    return [harmless(f"{heading}:"), *lines, *rest]
