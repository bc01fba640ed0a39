from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply
from recall.proving.attempts import LOCAL_RUN, accept


def configure(parser: Parser) -> None:
    parser.add_argument("task", metavar="TASK", help="a task whose last attempt passed, and is still current")
    parser.add_argument(
        "--run", dest="run_id", default=LOCAL_RUN, metavar="RUN", help="a name for a group of tasks (default: local)"
    )
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    acceptance = accept(arguments.project, arguments.task, arguments.run_id)
    line = f"Accepted {arguments.task}. Tie it to an entry with: mem observe --input FILE"
    return Reply({"written": acceptance}, [line])
