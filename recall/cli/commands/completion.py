from collections.abc import Iterator

from recall.cli.dispatch import all_parsers
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply
from recall.cli.table import COMMANDS

_BASH = """\
_mem() {
  local current=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} offered
  ((COMP_CWORD == 1)) && command=
  ((COMP_CWORD > 2)) && [[ " %(with_actions)s " == *" $command "* ]] && command+=" ${COMP_WORDS[2]}"
  case "$command|${COMP_WORDS[COMP_CWORD-1]}" in
%(cases)s
  esac
  [[ -z $current && $offered == -* ]] || COMPREPLY=($(compgen -W "$offered" -- "$current"))
}
complete -o default -F _mem mem"""


def configure(parser: Parser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell to complete in")
    parser.runs(run, 'eval "$(mem completion bash)"', "mem completion fish | source")


def run(arguments: Arguments) -> Reply:
    parsers = all_parsers()
    if arguments.shell == "fish":
        script = "\n".join(_fish(parsers))
    else:
        with_actions = " ".join(name for name, parser in parsers.items() if parser.actions)
        script = _BASH % {"with_actions": with_actions, "cases": "\n".join(_bash_cases(parsers))}
        script = "autoload -U +X bashcompinit && bashcompinit\n" * (arguments.shell == "zsh") + script
    return Reply({"script": script}, [script])


def _bash_cases(parsers: dict[str, Parser]) -> Iterator[str]:
    yield f'    "|"*) offered="{" ".join(COMMANDS)}" ;;'
    for name, parser in parsers.items():
        flags, words = _offers(parser)
        for flag, choices in flags.items():
            if choices:
                yield f'    "{name}|{flag}") offered="{" ".join(choices)}" ;;'
        if words:
            yield f'    "{name}|{name.split()[-1]}") offered="{" ".join(words)}" ;;'
        yield f'    "{name}|"*) offered="{" ".join(flags)}" ;;'


def _fish(parsers: dict[str, Parser]) -> Iterator[str]:
    for name, command in COMMANDS.items():
        summary = command.summary.replace("'", "\\'")
        yield f"complete -c mem -f -n __fish_use_subcommand -a {name} -d '{summary}'"
    for name, parser in parsers.items():
        flags, words = _offers(parser)
        seen = "; and ".join(f"__fish_seen_subcommand_from {word}" for word in name.split())
        if words:
            listed = " ".join(words)
            yield f"complete -c mem -f -n '{seen}; and not __fish_seen_subcommand_from {listed}' -a '{listed}'"
        for flag, choices in flags.items():
            yield f"complete -c mem -n '{seen}' -l {flag[2:]}" + (f" -x -a '{' '.join(choices)}'" if choices else "")


def _offers(parser: Parser) -> tuple[dict[str, list[str]], list[str]]:
    """Each long flag with its choices, and the choices for the first word."""
    shown = parser.shown_arguments()
    flags = {flag: list(arg.choices or ()) for arg in shown for flag in arg.option_strings if flag.startswith("--")}
    return flags, next((list(arg.choices or ()) for arg in shown if not arg.option_strings), [])
