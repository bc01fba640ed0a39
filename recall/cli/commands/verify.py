from recall.cli.checking import add_check_flags, describe_task, showing_run, task_of
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply
from recall.proving.attempts import LOCAL_RUN, verify


def configure(parser: Parser) -> None:
    parser.add_argument("task", metavar="TASK", help="a name of your choice")
    parser.add_argument(
        "--run", dest="run_id", default=LOCAL_RUN, metavar="RUN", help="a name for a group of tasks (default: local)"
    )
    add_check_flags(parser, "TASK")
    parser.runs(run, "mem verify fix-cache --scope src/cache.py -- pytest tests/test_cache.py")


def run(arguments: Arguments) -> Reply:
    task = task_of(arguments, arguments.task, arguments.run_id)
    with showing_run(arguments, task):
        attempt = verify(arguments.project, task)
    accept = f"mem accept {task.task_id}" + f" --run {task.run_id}" * (task.run_id != LOCAL_RUN)
    line: Line = [("Passed.", "green"), " Next: ", (accept, "cyan")]
    return Reply({"written": attempt}, [*describe_task(task), line])
