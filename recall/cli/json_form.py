"""Result objects as the JSON that `--json` prints."""

from functools import cache
from typing import Any

from recall.project.late_dataclass import is_dataclass_instance


def camel_cased(value: Any, *, without: str = "", keep_none: bool = False) -> Any:
    """Result objects as JSON values. The field `without` is left out, and usually any that is None."""
    if value is None or isinstance(value, str | int | float):
        return value
    if is_dataclass_instance(value):
        fields = vars(value)
    elif hasattr(value, "_asdict"):
        fields = value._asdict()
    else:
        return [camel_cased(item) for item in value] if isinstance(value, list | tuple) else value
    return {
        _in_camel_case(name): camel_cased(field)
        for name, field in fields.items()
        if name != without and (keep_none or field is not None)
    }


@cache
def _in_camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word[:1].upper() + word[1:] for word in others)
