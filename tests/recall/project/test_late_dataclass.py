import copy
import dataclasses
import inspect

import pydantic
import pytest

from recall.project.late_dataclass import late_dataclass


def made_by(decorator):
    @decorator
    class Point:
        x: int
        name: str = "origin"
        y: int

    return Point


def inheriting(decorator):
    @decorator
    class Base:
        x: int
        name: str = "origin"

    @decorator
    class Point(Base):
        y: int

    return Point


def refusal(action):
    with pytest.raises(TypeError) as raised:
        action()
    return str(raised.value).rpartition("Point")[2]


def child_of(base):
    child = dataclasses.dataclass(kw_only=True)(type("Child", (base,), {"__annotations__": {"z": int}}))
    return dataclasses.asdict(child(x=1, y=2, z=3))


@pytest.mark.parametrize(
    "question",
    [
        lambda point: list(vars(point(y=2, x=1)).items()),
        lambda point: repr(point(x=1, y=2)),
        lambda point: (point(x=1, y=2) == point(x=1, y=2), point(x=1, y=2) == point(x=1, y=3)),
        lambda point: point(x=1, y=2) != (1, "origin", 2),
        lambda point: dataclasses.asdict(point(x=1, y=2)),
        lambda point: vars(dataclasses.replace(point(x=1, y=2), name="far")),
        lambda point: [(field.name, field.type, field.default) for field in dataclasses.fields(point)],
        lambda point: str(inspect.signature(point)),
        lambda point: vars(copy.deepcopy(point(x=1, y=2))),
        lambda point: pydantic.TypeAdapter(point).json_schema()["properties"],
        lambda point: refusal(lambda: point(x=1)),
        lambda point: refusal(lambda: point(x=1, y=2, z=3)),
        lambda point: refusal(lambda: hash(point(x=1, y=2))),
        child_of,
    ],
)
@pytest.mark.parametrize("make", [made_by, inheriting])
def test_whatever_is_asked_first_it_answers_as_a_dataclass(make, question):
    assert question(make(late_dataclass)) == question(make(dataclasses.dataclass(kw_only=True)))
