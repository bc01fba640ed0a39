from recall.cli.frame import App
from recall.cli.parameters import Budget
from recall.cli.reply import Reply
from recall.cli.session import Session
from recall.cli.shared import brief_reply
from recall.project.budget import DEFAULT_BUDGET

app = App()


@app.command("mem brief --budget 1500")
def run(session: Session, *, budget: Budget = DEFAULT_BUDGET) -> Reply:
    return brief_reply(session.memory.brief(budget=budget))
