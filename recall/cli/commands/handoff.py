from recall.cli.parser import Arguments, Parser, read_standard_input
from recall.cli.reply import Reply
from recall.project.wording import counted
from recall.upkeep.handoff import write_handoff


def configure(parser: Parser) -> None:
    parser.words("topic", "TOPIC", "what the work was about")
    parser.add_argument("--summary", default="", metavar="TEXT", help="where it stands; - reads standard input")
    parser.repeated("--done", "TEXT", "something that was finished")
    parser.repeated("--question", "TEXT", "an open question")
    parser.repeated("--next", "TEXT", "a next step")
    parser.runs(run, 'mem handoff cache rework --next "Add jitter" --question "Do we need a size limit?"')


def run(arguments: Arguments) -> Reply:
    summary = read_standard_input(400_000) if arguments.summary == "-" else arguments.summary
    topic = " ".join(arguments.topic)
    path, changed = write_handoff(arguments.project, topic, summary, arguments.done, arguments.question, arguments.next)
    written = {"id": path.rpartition("/")[2].removesuffix(".md"), "sourceFile": path, "changedFiles": changed}
    return Reply({"written": written}, [f"Wrote {path}, with {counted(len(changed), 'changed file')}."])
