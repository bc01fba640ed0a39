"""A tool's arguments. Its function's signature gives both the schema and the checks, through pydantic.

Models are loose with JSON, so whatever has one plain meaning is taken: null for an argument that is left out,
"3" or 3.0 for 3, and one string or a list written as text for a list.
"""

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    ValidationError,
    create_model,
)
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema, from_json

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.text import well_formed

_MAX_ITEMS = 200


def _mended(value: object) -> object:
    return well_formed(value) if isinstance(value, str) else value


def _as_list(value: object) -> object:
    if not isinstance(value, str):
        return value
    with suppress(ValueError):
        written = from_json(well_formed(value))
        if isinstance(written, list) and all(isinstance(item, str) for item in written):
            return written
    return [value]


def _without_blanks(items: tuple[str, ...]) -> tuple[str, ...]:
    if len(items) > _MAX_ITEMS:
        raise ValueError("too many items")
    return tuple(item for item in items if item.strip())


def _as_number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("true is not 1")
    return int(value) if isinstance(value, float) and value.is_integer() else value


Text = Annotated[str, BeforeValidator(_mended)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_list), AfterValidator(_without_blanks)]


def at_least(least: int) -> GetPydanticSchema:
    """For an `int`."""
    whole = core_schema.no_info_before_validator_function(_as_number, core_schema.int_schema(ge=least))
    return GetPydanticSchema(lambda *_: whole)


def one_of(choices: Iterable[str]) -> GetPydanticSchema:
    """For a `str`."""
    return GetPydanticSchema(lambda *_: core_schema.literal_schema([str(choice) for choice in choices]))


class Arguments:
    """All of a function's parameters but the first. Each is `Annotated`, with its description last."""

    def __init__(self, function: Callable[..., object]) -> None:
        _, *parameters = inspect.signature(function).parameters.values()
        fields: dict[str, Any] = {parameter.name: _field(parameter) for parameter in parameters}
        self._model = create_model(function.__name__, __config__=ConfigDict(extra="forbid"), **fields)
        self.schema: Json = self._model.model_json_schema(schema_generator=_PlainSchema)

    def parse(self, given: Json) -> Json:
        present = {well_formed(name): value for name, value in given.items() if value is not None}
        try:
            return dict(self._model.model_validate(present))
        except ValidationError as error:
            # A misspelt name is also a missing one, and the spelling is what has to be mended.
            first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
            raise self._refusal(str(first["loc"][0]), first["type"]) from error

    def _refusal(self, name: str, fault: str) -> MemError:
        properties = self.schema["properties"]
        known = f"The arguments are: {', '.join(properties)}."
        if fault == "extra_forbidden":
            return MemError(f"There is no argument {name[:60]!r}.", known)
        if fault == "missing":
            return MemError(f"The argument `{name}` is missing.", known)
        return MemError(f"The argument `{name}` must be {_in_words(properties[name])}.")


class _PlainSchema(GenerateJsonSchema):
    """Without titles and empty defaults, which would cost every conversation tokens and say nothing."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> Json:
        is_empty = schema["default"] is False or schema["default"] in (None, "", ())
        return self.generate_inner(schema["schema"]) if is_empty else super().default_schema(schema)

    def model_schema(self, schema: core_schema.ModelSchema) -> Json:
        whole = super().model_schema(schema)
        return {key: whole[key] for key in ("type", "properties", "required") if key in whole}


def _field(parameter: inspect.Parameter) -> tuple[object, object]:
    default = ... if parameter.default is parameter.empty else parameter.default
    return parameter.annotation, Field(default, description=parameter.annotation.__metadata__[-1])


def _in_words(schema: Json) -> str:
    match schema:
        case {"enum": choices}:
            return f"one of: {', '.join(choices)}"
        case {"type": "array"}:
            return f"a list of at most {_MAX_ITEMS} strings"
        case {"type": "integer", "minimum": least}:
            return f"a whole number of {least} or more"
        case {"type": "boolean"}:
            return "true or false"
    return "a string"
