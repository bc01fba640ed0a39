from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import flag, option
from recall.cli.reply import Reply, UsageError
from recall.cli.session import Session
from recall.project.wording import counted

app = App()


@app.command("mem index --vectors", "mem index --vectors --model intfloat/e5-small-v2", "mem index --rerank")
def run(
    session: Session,
    *,
    rebuild: Annotated[bool, flag("--rebuild", "start from nothing; the vectors too, if given with --vectors")] = False,
    vectors: Annotated[
        bool, flag("--vectors", "fetch a model, embed the entries, and make hybrid search your default here")
    ] = False,
    model: Annotated[
        str | None, option("--model", "NAME|FOLDER", "the same, with this sentence-transformers model")
    ] = None,
    no_vectors: Annotated[bool, flag("--no-vectors", "make lexical search your default again")] = False,
    rerank: Annotated[bool, flag("--rerank", "fetch the model for mem recall --rerank")] = False,
    rerank_model: Annotated[
        str | None, option("--rerank-model", "NAME|FOLDER", "the same, with this cross-encoder")
    ] = None,
) -> Reply:
    if no_vectors and (vectors or model is not None):
        raise UsageError("--no-vectors contradicts --vectors and --model.", "Give one or the other.")
    done = session.memory.index(
        vectors=vectors, model=model, rebuild=rebuild, no_vectors=no_vectors, rerank=rerank, rerank_model=rerank_model
    )
    lines = [f"Indexed {counted(done.entries, 'entry', 'entries')}."]
    if done.embedded is not None:
        lines.append(f"Embedded {counted(done.embedded, 'passage')} with {done.model}.")
    if done.embedded is not None or no_vectors:
        lines.append(f"Your default search in this project is {done.search}.")
    if done.rerank_model:
        lines.append(f"{done.rerank_model} is ready. To use it, add --rerank to a recall.")
    return Reply(done, lines, done.warnings)
