from recall.cli.checking import add_check_flags, describe_task, showing_run, task_of
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply
from recall.cli.shared import view_of
from recall.proving.planning import NO_GUARD
from recall.proving.receipts import prove


def configure(parser: Parser) -> None:
    parser.add_argument("entry", metavar="ENTRY", help="an id, a unique prefix of one, or an exact heading")
    add_check_flags(parser, "ENTRY")
    parser.repeated("--supersedes", "RECEIPT", "a receipt that this one replaces")
    parser.repeated("--contradicts", "RECEIPT", "a receipt that disagrees; both entries are then withheld")
    parser.add_argument("--interpretation", metavar="TEXT", help="what the outcome shows")
    parser.runs(
        run,
        "mem prove 3fa9c2 -- pytest tests/test_cache.py",
        "mem prove 3fa9c2 --scope src/cache.py::Lru.get --guard tests/test_cache.py::test_copy --check unit",
    )


def run(arguments: Arguments) -> Reply:
    view = view_of(arguments)
    entry = view.entry(arguments.entry)
    task = task_of(arguments, f"prove-{entry.id}")
    with showing_run(arguments, task):
        receipt = prove(
            view,
            entry,
            task,
            interpretation=arguments.interpretation,
            supersedes=arguments.supersedes,
            contradicts=arguments.contradicts,
        )
    line: Line = [("Proved", "green"), f" with receipt {receipt['id'][:8]}: {entry.title}"]
    warnings = view.warnings + [NO_GUARD] * (not task.guards)
    return Reply({"written": receipt, "warnings": warnings}, [line, *describe_task(task)], warnings)
