from recall.cli.bmad_flags import ignore_other_bmad_flags
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply
from recall.cli.shared import view_of
from recall.proving.observation import read_observation
from recall.proving.receipts import observe


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--input",
        required=True,
        metavar="FILE",
        help="JSON with runId, taskId, memory, scope and interpretation",
    )
    ignore_other_bmad_flags(parser)
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    project = arguments.project
    nearby = project.root / project.here / arguments.input
    observation = read_observation(nearby if nearby.exists() else project.root / arguments.input)
    receipt, warnings = observe(view_of(arguments), observation)
    line = f"Receipt {receipt['id'][:8]} backs: {receipt['memory']['heading']}"
    return Reply({"written": receipt, "warnings": warnings}, [line], warnings)
