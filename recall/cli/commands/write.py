from recall.cli.bmad_flags import add_signal_flags, ignore_other_bmad_flags
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply
from recall.stores.bmad.journal import OUTCOME_NAMES, write_event
from recall.stores.bmad.signals import parse_signals, unreadable


def configure(parser: Parser) -> None:
    parser.add_argument("--agent", required=True, metavar="NAME", help="who did the work")
    parser.add_argument("--task", default="", metavar="TEXT", help="what the work was")
    parser.add_argument("--outcome", choices=OUTCOME_NAMES, help="how it ended")
    parser.add_argument("--cli", metavar="NAME", help="the client that ran the agent")
    parser.add_argument("--model", metavar="NAME", help="the agent's model")
    add_signal_flags(parser)
    ignore_other_bmad_flags(parser)
    parser.runs(run, 'mem write --agent builder --task "Cap refunds" --outcome success --ci pass')


def run(arguments: Arguments) -> Reply:
    signals = parse_signals(arguments.eval, arguments.accept, arguments.ci)
    event, warnings = write_event(
        arguments.project,
        arguments.agent,
        cli=arguments.cli,
        model=arguments.model,
        task=arguments.task,
        outcome=arguments.outcome,
        signals=signals,
    )
    warnings += unreadable(signals)
    return Reply({"written": event, "warnings": warnings}, [f"Wrote the event {event['id']}."], warnings)
