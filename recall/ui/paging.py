"""Which page of a list is asked for."""

from starlette.requests import Request


def page_number(request: Request, name: str = "page") -> int:
    """Anything but a number means the first."""
    text = request.query_params.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else 1
