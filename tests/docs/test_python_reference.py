import dataclasses
import inspect
import re
import shutil

import recall
from tests.docs.runner import Reader
from tests.support import REPOSITORY

PAGE = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")


def spelled(name, function):
    """A call as the page writes it, with defaults and without types."""
    parameters = inspect.signature(function).parameters.values()
    return f"{name}{inspect.Signature([p.replace(annotation=p.empty) for p in parameters])}"


def members(owner, prefix):
    """The public members, and those of the small objects that it gives out."""
    for name in dir(owner):
        if name.startswith("_"):
            continue
        member = getattr(owner, name)
        if inspect.ismethod(member):
            is_class_method = inspect.isclass(member.__self__)
            yield spelled(f"{member.__self__.__name__ if is_class_method else prefix}.{name}", member)
        elif type(member).__module__.startswith("recall.memory."):
            yield from members(member, f"{prefix}.{name}")
        else:
            yield f"{prefix}.{name}"


def test_the_examples_go_as_it_says(tmp_path):
    reader = Reader(shutil.copytree(REPOSITORY / "fixtures/shop", tmp_path / "shop"))
    reader.follow(PAGE)

    assert reader.steps >= 20


def test_it_lists_exactly_the_public_methods_with_their_arguments(project):
    public = {
        spelled("Memory", recall.Memory),
        *members(recall.Memory(project.root), "memory"),
        *members(recall.Listener(), "Listener"),
    }

    assert set(re.findall(r"`((?:[Mm]emory|Listener)[.(][^`]*)`", PAGE)) == public


def test_it_names_every_export_with_its_fields():
    rows = dict(re.findall(r"(?m)^\| `(\w+)` \|(.*)", PAGE))
    missing = [name for name in recall.__all__ if f"`{name}`" not in PAGE]
    for name in recall.__all__:
        if dataclasses.is_dataclass(exported := getattr(recall, name)):
            fields = exported.__annotations__  # Those that it inherits are in the row of its parent.
            missing += [f"{name}.{field}" for field in fields if f"`{field}`" not in rows.get(name, "")]

    assert missing == []
