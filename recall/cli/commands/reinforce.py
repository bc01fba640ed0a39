from recall.cli.bmad_flags import add_signal_flags, ignore_other_bmad_flags
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply
from recall.cli.shared import view_of
from recall.journal.reinforce import reinforce
from recall.search.request import comma_separated
from recall.stores.bmad.signals import parse_signals


def configure(parser: Parser) -> None:
    parser.add_argument("--pattern", required=True, metavar="ENTRY", help="a pattern's heading or id")
    parser.repeated("--evidence", "A,B", "ids of journal events, to note on a proposal")
    add_signal_flags(parser)
    ignore_other_bmad_flags(parser)
    parser.runs(run, 'mem reinforce --pattern "Read-through cache" --ci pass --accept yes')


def run(arguments: Arguments) -> Reply:
    signals = parse_signals(arguments.eval, arguments.accept, arguments.ci)
    result = reinforce(view_of(arguments), arguments.pattern, signals, comma_separated(arguments.evidence))
    score = result["next"]
    lines = [f"{result['patternId']}: reward {result['reward']:.2f}, mean {score['mean']:.2f} over {score['updates']}."]
    if proposal := result["promotion"]:
        lines.append(f"Proposed as validated. To agree: mem promotion approve {proposal['id']}")
    return Reply(result, lines, result["warnings"])
