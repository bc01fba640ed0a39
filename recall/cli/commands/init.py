from recall.brain.location import ignored_link_warnings, link_brain
from recall.cli.json_form import camel_cased
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply
from recall.entries.initialise import find_other_memory, initialise
from recall.upkeep.guidance import add_guidance


def configure(parser: Parser) -> None:
    parser.flag("--guidance", "add short guidance for agents to AGENTS.md")
    parser.add_argument("--brain", metavar="DIR", help="the global brain to use (default: the one that is found)")
    parser.flag("--yes", "accepted for scripts; nothing is asked")
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    project = arguments.project
    created = initialise(project)
    brain = link_brain(project, arguments.brain)
    guided = add_guidance(project) if arguments.guidance else []
    others = find_other_memory(project)
    lines: list[Line] = [f"Created {path}" for path in created] or [f"{project.root} already has its memory."]
    lines.append(f"{'Created' if brain.created else 'Linked to'} the global brain in {brain.folder}")
    lines += [f"Added guidance for agents to {name}" for name in guided]
    for other in others:
        lines += ["", f"Found {other.what} in {other.path}. To search there too:", ["  ", (other.command, "cyan")]]
    lines += ["", ["Next: ", ('mem remember lesson "What you learned"', "cyan")]]
    if not arguments.guidance:
        lines.append(["To tell agents how to use it: ", ("mem init --guidance", "cyan")])
    warnings = ignored_link_warnings(project)
    data = {"root": str(project.root), "created": created, "brain": str(brain.folder), "guidance": guided}
    return Reply({**data, "found": camel_cased(others), "warnings": warnings}, lines, warnings)
