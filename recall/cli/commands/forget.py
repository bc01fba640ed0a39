from typing import TYPE_CHECKING, Annotated

from indexer.base.errors import MemError
from indexer.base.text import clip
from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import EntryName, flag
from recall.cli.reply import Reply
from recall.cli.session import Session
from recall.project.wording import counted

if TYPE_CHECKING:
    from recall.upkeep.forget import Forgotten

_HISTORY = "Git history still holds whatever was committed, and so does every clone."

app = App()


@app.command("mem forget 3fa9c2")
def run(
    session: Session, *, entry: EntryName, yes: Annotated[bool, flag("--yes", "remove it without asking")] = False
) -> Reply:
    """It cannot be undone, and git history still holds what was committed. To only withhold an entry, retire it."""

    def confirm(planned: "Forgotten") -> bool:
        if yes:
            return True
        told = [f"This removes {_what(planned)}.", *_kept_withheld(planned), *planned.warnings, _HISTORY]
        if not session.can_ask:
            raise MemError(" ".join(told), f"Nothing was removed. To go on: mem forget {planned.id} --yes")
        return session.confirm("\n".join(filter(None, [clip(planned.text or "", 1000), *told, "Forget it?"])))

    done = session.memory.forget(entry, confirm=confirm)
    data = camel_cased(done, without="text")
    if not done.forgotten:
        return Reply(data, ["Nothing was removed."])
    lines = [f"Removed {_what(done)}.", *_kept_withheld(done), _HISTORY]
    return Reply({**data, "note": _HISTORY}, lines, done.warnings)


def _what(done: "Forgotten") -> str:
    entry, receipts = f"{done.id} ({done.ref})", counted(len(done.receipts), "receipt")
    if done.text is None:
        return f"{receipts} of {entry}, which is no longer in {done.source_file}"
    return f"{entry} from {done.source_file}" + (f", with {receipts}" if done.receipts else "")


def _kept_withheld(done: "Forgotten") -> list[str]:
    return [
        f"It had superseded {old.id} ({old.ref}), which stays withheld. To bring that back: mem retire --undo {old.id}"
        for old in done.superseded
    ]
