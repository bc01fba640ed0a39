"""A tool's arguments: one flat description gives both the schema and the checks."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.text import well_formed

_MAX_ITEMS = 200


class Parameter(NamedTuple):
    schema: Json
    required: bool = False
    absent: Any = None  # What the tool gets when the argument is left out.


def text(description: str, *, required: bool = False) -> Parameter:
    return Parameter({"type": "string", "description": description}, required, "")


def texts(description: str) -> Parameter:
    return Parameter({"type": "array", "items": {"type": "string"}, "description": description}, absent=())


def choice(description: str, choices: tuple[str, ...], default: str | None = None) -> Parameter:
    schema = {"type": "string", "enum": list(choices), "description": description}
    return Parameter(schema | ({"default": default} if default else {}), default is None, default)


def number(description: str, default: int | None = None, *, least: int = 0) -> Parameter:
    schema = {"type": "integer", "minimum": least, "description": description}
    return Parameter(schema | ({} if default is None else {"default": default}), absent=default)


def switch(description: str) -> Parameter:
    return Parameter({"type": "boolean", "description": description}, absent=False)


def schema_of(parameters: Mapping[str, Parameter]) -> Json:
    required = [name for name, parameter in parameters.items() if parameter.required]
    properties = {name: parameter.schema for name, parameter in parameters.items()}
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def checked(parameters: Mapping[str, Parameter], given: Json) -> Json:
    known = f"The arguments are: {', '.join(parameters)}."
    if unknown := [name for name in given if name not in parameters]:
        raise MemError(f"There is no argument {unknown[0][:60]!r}.", known)
    if missing := [name for name, parameter in parameters.items() if parameter.required and given.get(name) is None]:
        raise MemError(f"The argument `{missing[0]}` is missing.", known)
    # Models often send null for what they mean to leave out.
    return {
        name: parameter.absent if given.get(name) is None else _value(name, parameter.schema, given[name])
        for name, parameter in parameters.items()
    }


def _value(name: str, schema: Json, value: Any) -> Any:
    match schema:
        case {"enum": choices}:
            if value in choices:
                return value
            wanted = f"one of: {', '.join(choices)}"
        case {"type": "string"}:
            if isinstance(value, str):
                return well_formed(value)
            wanted = "a string"
        case {"type": "array"}:
            items = [value] if isinstance(value, str) else value
            if isinstance(items, list) and len(items) <= _MAX_ITEMS and all(isinstance(item, str) for item in items):
                return tuple(well_formed(item) for item in items if item.strip())
            wanted = f"a list of at most {_MAX_ITEMS} strings"
        case {"type": "integer", "minimum": least}:
            if (type(value) is int or (type(value) is float and value.is_integer())) and value >= least:
                return int(value)
            wanted = f"a whole number of {least} or more"
        case _:
            if isinstance(value, bool):
                return value
            wanted = "true or false"
    raise MemError(f"The argument `{name}` must be {wanted}.")
