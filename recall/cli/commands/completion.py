from typing import Annotated

from recall.cli.completing import script_for
from recall.cli.frame import App
from recall.cli.parameters import argument
from recall.cli.reply import Reply
from recall.cli.session import Session

app = App()


@app.command('eval "$(mem completion bash)"', "mem completion fish | source")
def run(
    session: Session,
    *,
    shell: Annotated[str, argument("SHELL", "the shell to complete in", choices=("bash", "zsh", "fish"))],
) -> Reply:
    script = script_for(shell)
    return Reply({"script": script}, [script])
