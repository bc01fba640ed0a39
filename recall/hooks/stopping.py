"""The two things that an agent may have left undone."""

from recall.code.changes import is_test_path
from recall.hooks.conversation import Deed
from recall.hooks.lines import entry_lines, framed, harmless
from recall.hooks.runs import Run
from recall.memory.advice import Advice
from recall.memory.hurried import HurriedMemory, StillIndexingError
from recall.project.root import BMAD_MEMORY, MEMORY, is_under
from recall.project.wording import list_some

Deeds = list[tuple[Deed, float, list[str]]]
_MOST_ENTRIES = 5
_CHARACTERS = 2000


def what_is_left(memory: HurriedMemory, deeds: Deeds) -> str:
    """The request to the agent, or "" if there is none."""
    root = str(memory.root)
    touched = [entry_id for deed, _, ids in deeds if deed is Deed.TOUCHED for entry_id in ids]
    fixed = _fixed_tests(root, deeds)
    _, started, _ = deeds[0]
    try:
        with memory.at_code() as code:
            unchecked = [advice for advice in code.changed_among(touched) if not _were_guards_run(root, deeds, advice)]
            has_remembered = any(deed is Deed.REMEMBERED for deed, _, _ in deeds) or code.has_grown_since(started)
            # Undoing a lesson's fix and restoring it teaches nothing new.
            unrecorded = [] if has_remembered else code.without_guards(fixed)
    except StillIndexingError:
        return ""
    requests = [_run_the_guards(unchecked) if unchecked else "", _remember(unrecorded) if unrecorded else ""]
    return "\n".join(filter(None, requests))


def _run_the_guards(entries: list[Advice]) -> str:
    return (
        "mem: Code that these entries guard was changed, and their guards have not been run since. "
        "`mem review --run`, or mem's `recheck` tool, runs them.\n"
        + framed("\n".join(entry_lines(entries[:_MOST_ENTRIES], _CHARACTERS)))
    )


def _remember(tests: list[str]) -> str:
    names = harmless(list_some([test.strip(":") for test in tests], 3))
    return (
        f"mem: A change to the source fixed a failing test ({names}), and nothing was remembered. "
        "If the cause is worth knowing next time, one call of mem's `remember` tool with a `check` stores and proves "
        "the lesson, as does `mem remember lesson TITLE -- COMMAND`. If it is not, there is nothing more to do."
    )


def _were_guards_run(root: str, deeds: Deeds, advice: Advice) -> bool:
    """Since the last edit of a file in which its code has changed."""
    files = {target.partition("::")[0] for target in advice.changed}
    edits = [at for at, (deed, _, paths) in enumerate(deeds) if deed is Deed.EDITED and not files.isdisjoint(paths)]
    if not edits:
        return True  # What changed is not the agent's doing.
    runs = [Run(root, details[0], details[1:]) for deed, _, details in deeds[edits[-1] :] if deed is Deed.TESTED]
    return all(any(run.covers(guard) for run in runs) for guard in advice.guards)


def _fixed_tests(root: str, deeds: Deeds) -> list[str]:
    """Those that failed, then passed after an edit of the source, and have not failed since."""
    failing: dict[str, bool] = {}  # Whether source was edited since.
    fixed: set[str] = set()
    run = Run(root, root, [])
    for deed, _, details in deeds:
        if deed is Deed.TESTED:
            run = Run(root, details[0], details[1:])
        elif deed is Deed.FAILED:
            failing |= dict.fromkeys(details, False)
            fixed -= set(details)
        elif deed is Deed.EDITED and any(map(_is_source, details)):
            failing = dict.fromkeys(failing, True)
        elif deed is Deed.PASSED:
            fixed |= {test for test, was_edited in failing.items() if was_edited and run.covers(test)}
            failing = {test: was_edited for test, was_edited in failing.items() if not run.covers(test)}
    return sorted(fixed)


def _is_source(path: str) -> bool:
    is_prose = path.endswith((".md", ".rst", ".txt")) or is_under(path, MEMORY) or is_under(path, BMAD_MEMORY)
    return not (is_test_path(path) or is_prose)
