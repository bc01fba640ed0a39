"""What the tools that run a check share: their arguments, and telling how it went."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from recall.mcp.arguments import Text, Texts
from recall.mcp.replies import line
from recall.memory.values import Recorded
from recall.project.wording import list_some
from recall.proving.attempts import AttemptFailedError
from recall.proving.trust import APPROVE, UntrustedError

OUTPUT_SHOWN = 3000

ProofScope = Annotated[
    Texts, "The code that the entry is about: files, folders or FILE::Symbol. Default: changed code."
]
Guards = Annotated[Texts, "The tests that prove it: files or FILE::test_name. Default: changed tests."]
Since = Annotated[Text, "The change is all since the branch left this commit. Default: what is uncommitted."]
Commit = Annotated[Text, "The past commit that made the fix, in place of `since`."]


@contextmanager
def explaining_failure() -> Iterator[None]:
    try:
        yield
    except UntrustedError as error:
        remedy = error.remedy.replace(APPROVE, "Ask the user to read it, and to approve it with: mem trust")
        raise UntrustedError(error.cause, remedy) from error
    except AttemptFailedError as error:
        error.details["output"] = error.attempt["output"][-OUTPUT_SHOWN:]
        raise


def proof_lines(receipt: Recorded) -> list[str]:
    lines = [
        f"[{receipt.grade}] {receipt.record['memory']['entryId']} has the receipt {receipt.id[:8]}.",
        line(f"scope: {list_some(receipt.scope, 20)}"),
    ]
    if receipt.guards:
        lines.append(line(f"guards: {list_some(receipt.guards, 20)}"))
    return [*lines, line(str(receipt.grade_reason))]
