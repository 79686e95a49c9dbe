"""Failures that a person can act on. Any other exception is a bug."""


class GaitError(ValueError):
    """The data or the request cannot give a result; the message says why."""


class ReadError(GaitError):
    """A file cannot be read. Names the file, the line where known, and the cause."""

    def __init__(self, file: str, cause: str, line: int | None = None) -> None:
        super().__init__(file, cause, line)
        self.file, self.cause, self.line = file, cause, line

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.cause}"


class NotMotionError(ReadError):
    """The file is of no known motion format."""


class MissingSkeletonError(ReadError):
    """The file can be read once its skeleton file is there."""
