from recall.cli.parser import Arguments, Parser, UsageError
from recall.cli.progress import ProgressBar
from recall.cli.reply import Reply
from recall.cli.shared import view_of
from recall.project.wording import counted
from recall.search.choice import choose_lexical
from recall.search.indexing import index


def configure(parser: Parser) -> None:
    parser.flag("--rebuild", "start from nothing; the vectors too, if given with --vectors")
    parser.flag("--vectors", "fetch a model, embed the entries, and make hybrid search your default here")
    parser.add_argument("--model", metavar="NAME|FOLDER", help="the same, with this sentence-transformers model")
    parser.flag("--no-vectors", "make lexical search your default again")
    parser.runs(run, "mem index --vectors", "mem index --vectors --model intfloat/e5-small-v2")


def run(arguments: Arguments) -> Reply:
    if arguments.no_vectors:
        if arguments.vectors or arguments.model is not None:
            raise UsageError("--no-vectors contradicts --vectors and --model.", "Give one or the other.")
        choose_lexical(arguments.project)
    view = view_of(arguments, rebuild=arguments.rebuild)
    with ProgressBar("Embedding") as progress:
        done = index(
            view, vectors=arguments.vectors, model=arguments.model, rebuild=arguments.rebuild, progress=progress
        )
    lines = [f"Indexed {counted(done.entries, 'entry', 'entries')}."]
    if done.embedded is not None:
        lines.append(f"Embedded {counted(done.embedded, 'passage')} with {done.model}.")
    if done.embedded is not None or arguments.no_vectors:
        lines.append(f"Your default search in this project is {done.search}.")
    return Reply(done, lines, done.warnings)
