"""Shell completion: typer's scripts, which run `mem` with a variable set to ask what may come next."""

from typer.completion import completion_init, get_completion_script, shell_complete  # type: ignore[attr-defined]

from recall.cli.app import Root
from recall.cli.dispatch import COMPLETION_VARIABLE


def script_for(shell: str) -> str:
    return get_completion_script(prog_name="mem", complete_var=COMPLETION_VARIABLE, shell=shell)


def complete(instruction: str) -> int:
    completion_init()
    return shell_complete(Root(), {}, "mem", COMPLETION_VARIABLE, instruction)
