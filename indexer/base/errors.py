"""The one kind of error that users are meant to see."""


class MemError(Exception):
    """A refusal or failure: what went wrong and, where there is one, what to do about it."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy
        self.details: dict[str, object] = {}  # More fields for the JSON form of the error.

    def extend(self, advice: str) -> None:
        """Add a sentence to the remedy."""
        self.remedy = f"{self.remedy}\n{advice}".strip()
        self.args = (f"{self.cause} {self.remedy}",)


class BusyError(MemError):
    """The work would mean waiting, and the caller cannot wait any longer."""


def describe(error: BaseException) -> str:
    """An error as a sentence, without Python's `[Errno 28]` dressing."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    return str(error) or type(error).__name__
