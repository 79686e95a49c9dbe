"""A file as the readers see it."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass
from functools import cached_property

from charset_normalizer import from_bytes

from gait_core.errors import NotMotionError, ReadError

_NARROW_ENCODINGS = ["utf_8", "cp1252", "latin_1"]
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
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
        is_wide = text.count(0, 0, 64) > 8 or text.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        if is_wide or not text.isascii():
            encodings = _WIDE_ENCODINGS if is_wide else _NARROW_ENCODINGS
            matches = from_bytes(text, threshold=1.0, cp_isolation=encodings)
            # Among numbers, a few bytes of UTF-8 look just as well in a Windows code page.
            match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
            if match is None:
                raise NotMotionError(self.name, "it is neither text nor a known binary format")
            text = str(match).translate(_PLAIN).encode(errors="replace")
        text = text.replace(b"\0", b"")  # fixed-width exports and crashed loggers pad with these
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
