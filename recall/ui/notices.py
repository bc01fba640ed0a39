"""What an action has to say, carried to the page that follows it. The browser holds only a key to it."""

import secrets
from collections import OrderedDict
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

_KEPT = 100


class Notice(NamedTuple):
    text: str
    is_refusal: bool = False


class Notices:
    def __init__(self, port: int) -> None:
        self._cookie = f"mem-{port}-notice"
        self._by_key: OrderedDict[str, Notice] = OrderedDict()

    def leave(self, response: Response, notice: Notice) -> None:
        key = secrets.token_urlsafe(12)
        self._by_key[key] = notice
        if len(self._by_key) > _KEPT:
            self._by_key.popitem(last=False)
        response.set_cookie(self._cookie, key, httponly=True, samesite="strict")

    def waiting(self, request: Request) -> Notice | None:
        return self._by_key.get(request.cookies.get(self._cookie, ""))

    def mark_shown(self, response: Response) -> None:
        response.delete_cookie(self._cookie, httponly=True, samesite="strict")
