"""Result objects as the JSON that `--json` prints."""

import re
from functools import cache
from typing import Any


def camel_cased(value: Any, *, without: str = "", keep_none: bool = False) -> Any:
    """Result objects as JSON values. The field `without` is left out, and usually any that is None."""
    if hasattr(value, "__dataclass_fields__"):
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
    return re.sub(r"_(.)", lambda letter: letter[1].upper(), name)
