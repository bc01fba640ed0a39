from typing import Annotated

from recall.cli.bmad_flags import BMAD_FLAGS
from recall.cli.frame import App
from recall.cli.parameters import option
from recall.cli.reply import Reply
from recall.cli.session import Session

app = App()


@app.command("mem observe --input observation.json", ignoring=BMAD_FLAGS)
def run(
    session: Session,
    *,
    file: Annotated[str, option("--input", "FILE", "JSON with runId, taskId, memory, scope and interpretation")],
) -> Reply:
    receipt = session.memory.observe(file)
    line = f"Receipt {receipt.id[:8]} backs: {receipt.ref}"
    return Reply({"written": receipt.record, "warnings": receipt.warnings}, [line], receipt.warnings)
