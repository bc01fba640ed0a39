"""The style and the templates that `mem ui` and the health report share."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from indexer.base.text import inert
from recall.project.wording import counted


def themed_environment(package: str, folder: str = "templates") -> Environment:
    """For the templates of `package`, which may extend `layout.html` and import `parts.html`."""
    environment = Environment(
        loader=ChoiceLoader(
            [PackageLoader(package, folder), PackageLoader(__name__), PackageLoader(__name__, "static")]
        ),
        autoescape=True,
        finalize=_with_controls_spelled_out,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["counted"] = counted
    return environment


def _with_controls_spelled_out(value: object) -> object:
    """Escaping leaves them as they are. What a macro gives is markup, whose values have been through here."""
    return value if hasattr(value, "__html__") else inert(str(value))
