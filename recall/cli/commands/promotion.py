from functools import partial

from indexer.base.data import Json
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply, listing
from recall.journal.promotions import PromotionStatus, decide, list_promotions
from recall.project.worktree import who


def configure(parser: Parser) -> None:
    parser.action("list", run_list, "List the proposals, with what was decided")
    for name, status in (("approve", PromotionStatus.APPROVED), ("reject", PromotionStatus.REJECTED)):
        action = parser.action(name, partial(run_decide, status), f"{name.capitalize()} a proposal")
        action.add_argument("proposal", metavar="PROPOSAL", help="its id, or its pattern's heading")
        action.add_argument("--by", metavar="WHO", help="who decides (default: your name in git)")
        action.add_argument("--reason", metavar="TEXT", help="why")
        action.flag("--yes", "accepted for scripts; nothing is asked")


def run_list(arguments: Arguments) -> Reply:
    rows, warnings = list_promotions(arguments.project)
    lines = [_line(row) for row in rows] or ["No proposals. They come from: mem reinforce"]
    return Reply(listing(rows, warnings), lines, warnings)


def run_decide(status: str, arguments: Arguments) -> Reply:
    project = arguments.project
    row = decide(project, arguments.proposal, status, who(project, arguments.by), arguments.reason)
    return Reply({"written": row}, [_line(row)])


def _line(row: Json) -> Line:
    status = row["status"].lower()
    by = f" by {row[f'{status}By']}" if row.get(f"{status}By") else ""
    return [(row["id"], "cyan"), f" [{status}{by}] {row['patternId']}"]
