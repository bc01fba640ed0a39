"""Dataclasses for what a recall or a review returns. Real ones, with their import, take an eighth of a recall."""

from collections.abc import Callable
from typing import Any, TypeVar, dataclass_transform

_Class = TypeVar("_Class", bound=type)
_MADE_LATE = ("__dataclass_fields__", "__dataclass_params__", "__eq__", "__repr__", "__replace__", "__signature__")


@dataclass_transform(kw_only_default=True)
def late_dataclass(cls: _Class) -> _Class:
    """As `dataclass(kw_only=True)`, which is applied once the class is asked for more than plain instances."""
    fields = {name: kind for base in reversed(cls.__mro__[:-1]) for name, kind in base.__annotations__.items()}
    defaults = {name: getattr(cls, name, None) for name in fields}
    required = {name for name in defaults if not hasattr(cls, name)}

    def complete() -> None:
        from dataclasses import dataclass

        # It is made apart and then copied over, so that another thread never meets half a class.
        body = {name: defaults[name] for name in defaults.keys() - required}
        body |= {"__annotations__": fields, "__module__": cls.__module__}
        made: type = dataclass(kw_only=True)(type(cls.__name__, (), body))
        for name in ("__init__", *_MADE_LATE):
            setattr(cls, name, getattr(made, name, None))

    def initialise(self: Any, **given: Any) -> None:
        vars(self).update(defaults, **given)
        if len(vars(self)) > len(defaults) or not required <= given.keys():
            complete()
            type(self).__init__(self, **given)  # It raises the usual error.

    stand_ins = {name: _StandIn(name, complete) for name in _MADE_LATE}
    for name, value in {**stand_ins, "__init__": initialise, "__hash__": None}.items():
        setattr(cls, name, value)
    return cls


def is_dataclass_instance(value: object) -> bool:
    """Asking `dataclasses` would complete a late one."""
    return any("__dataclass_fields__" in vars(cls) for cls in type(value).__mro__)


class _StandIn:
    def __init__(self, name: str, complete: Callable[[], None]) -> None:
        self._name, self._complete = name, complete

    def __get__(self, instance: object, owner: type) -> Any:
        self._complete()
        return getattr(owner if instance is None else instance, self._name)
