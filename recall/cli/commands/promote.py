from recall.cli.frame import App
from recall.cli.parameters import EntryName
from recall.cli.reply import Reply
from recall.cli.session import Session
from recall.cli.shared import remembered_reply

app = App()


@app.command("mem promote 3fa9c2")
def run(session: Session, *, entry: EntryName) -> Reply:
    return remembered_reply(session.memory.promote(entry))
