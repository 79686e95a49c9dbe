"""A file as the readers see it."""

import re
from dataclasses import dataclass
from functools import cached_property

from charset_normalizer import from_bytes

from gait_core.errors import NotMotionError, ReadError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_PLAIN = str.maketrans({"\N{MINUS SIGN}": "-", "\N{NO-BREAK SPACE}": " ", "\ufeff": None})


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    skeleton: bytes | None = None  # the ASF of an AMC

    @cached_property
    def text(self) -> bytes:
        """The file as UTF-8, with its lines ended by LF or CRLF."""
        text = self.data
        if not text.isascii() or b"\0" in text[:64]:
            match = from_bytes(text, threshold=1.0, cp_isolation=_ENCODINGS).best()
            if match is None:
                raise NotMotionError(self.name, "it is neither text nor a known binary format")
            text = str(match).translate(_PLAIN).encode(errors="replace")
        return text if b"\n" in text else text.replace(b"\r", b"\n")

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format."""
        return self.text[:16_384].decode(errors="ignore")

    def offset_of(self, match: re.Match[str]) -> int:
        """Where in `text` a match in `head` begins."""
        return len(self.head[: match.start()].encode())

    def error(self, cause: str, line: int | None = None) -> ReadError:
        return ReadError(self.name, cause, line)
