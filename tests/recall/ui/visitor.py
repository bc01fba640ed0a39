"""Plain HTTP to a server of `mem ui`, with every header in the test's hands."""

from http.client import HTTPConnection, HTTPMessage
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    text: str

    @property
    def cookie(self):
        return self.headers["Set-Cookie"].partition(";")[0]


class Visitor:
    def __init__(self, url):
        parts = urlsplit(url)
        self.url, self.port, self.origin = url, parts.port, f"http://{parts.netloc}"
        self.entrance = f"/?{parts.query}"
        self.cookie = None

    def sign_in(self):
        self.cookie = self.get(self.entrance).cookie
        return self

    def send(self, method, path, body=None, **headers):
        """A header that is None is left out."""
        headers.setdefault("Cookie", self.cookie)
        headers = {name.replace("_", "-"): value for name, value in headers.items() if value is not None}
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def get(self, path, **headers):
        return self.send("GET", path, **headers)

    def post(self, path, fields=(), **headers):
        return self.send("POST", path, urlencode(fields, doseq=True), **({"Origin": self.origin} | headers))

    def submit(self, path, fields=(), **headers):
        """The page that a form leads to, with its notice."""
        answer = self.post(path, fields, **headers)
        assert answer.status == 303, answer.text
        cookies = f"{self.cookie}; {answer.cookie}" if "Set-Cookie" in answer.headers else self.cookie
        return self.get(answer.headers["Location"], Cookie=cookies)
