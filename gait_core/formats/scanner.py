"""Text to numbers in one compiled pass, several times as fast as `numpy.loadtxt`."""

import numpy as np
from numba import njit

from gait_core.formats.rows import BLANKS, WORD

_NEWLINE, _SPACE, _QUOTE, _PLUS, _COMMA, _MINUS, _POINT, _ZERO = b'\n "+,-.0'
_LOWER_CASE, _E = 0x20, ord("e")
_POWERS = 10.0 ** np.arange(280)  # times any 18 digits, still finite


# Without numba's runtime, which would spend half of the time counting references to `text`.
@njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]
def scan(
    text: np.ndarray, delimiter: int, values: np.ndarray, keys: np.ndarray, rows: np.ndarray
) -> int:
    """Fill in each cell's value and key, and each row's (first cell, offset, line, filled width).

    `text` ends with a newline. Blank cells are NaN; equal cells have equal keys. Rows of
    only blank cells are left out. Returns the number of rows; one more closes the last.
    """
    at = cell = row = line = 0
    while at < len(text):
        first, filled = cell, 0
        rows[row, 0], rows[row, 1], rows[row, 2] = first, at, line
        while True:
            while (
                _byte(text, at) <= _SPACE
                and _byte(text, at) != _NEWLINE
                and not _byte(text, at) == delimiter > 0
            ):
                at += 1
            if _byte(text, at) == _NEWLINE and delimiter == BLANKS:
                break
            at, values[cell], key, is_blank = _cell(text, at, delimiter)
            keys[cell] = key
            cell += 1
            if not is_blank:
                filled = cell - first
            if _byte(text, at) == _NEWLINE:
                break
            at += 1
        rows[row, 3] = filled
        if filled:
            row += 1
        else:
            cell = first
        at += 1
        line += 1
    rows[row, 0], rows[row, 1], rows[row, 2] = cell, at, line
    return row


@njit(inline="always")
def _cell(text: np.ndarray, at: int, delimiter: int) -> tuple[int, float, int, bool]:
    quoted = _byte(text, at) == _QUOTE
    start = at = at + quoted
    at, value, key = _number(text, at, quoted or delimiter != _COMMA)
    end = at
    while _byte(text, at) != _NEWLINE:
        byte = _byte(text, at)
        if not quoted and (byte <= _SPACE if delimiter == BLANKS else byte == delimiter):
            break
        at += 1
        if byte == _QUOTE:
            quoted = not quoted
        elif byte > _SPACE:
            value, key, end = WORD, key * 1_000_003 + byte, at
    if end == start:
        value = np.nan
    return at, value, key ^ (key >> 32), end == start


@njit(inline="always")
def _number(text: np.ndarray, at: int, decimal_comma: bool) -> tuple[int, float, int]:
    negative = _byte(text, at) == _MINUS
    start = at = at + (negative or _byte(text, at) == _PLUS)
    at, digits, exponent = _digits(text, at, 0)
    key = digits * 10 + _byte(text, at - 1) - _ZERO if exponent else digits
    count = at - start
    if _byte(text, at) == _POINT or (_byte(text, at) == _COMMA and decimal_comma):
        start = at + 1
        at, digits, dropped = _digits(text, start, digits)
        exponent -= at - start - dropped
        count += at - start
    if count == 0:
        return at, WORD, key
    if _byte(text, at) | _LOWER_CASE == _E:
        sign = _byte(text, at + 1)
        start = at + 1 + (sign in (_MINUS, _PLUS))
        at, power, _ = _digits(text, start, 0)
        if at == start:
            return at, WORD, key
        exponent += -power if sign == _MINUS else power
    scale = _POWERS[min(abs(exponent), len(_POWERS) - 1)]
    value = digits / scale if exponent < 0 else digits * scale
    return at, -value if negative else value, key


@njit(inline="always")
def _digits(text: np.ndarray, at: int, number: int) -> tuple[int, int, int]:
    """Append digits to `number`, and count those that no longer fit."""
    while _ZERO <= _byte(text, at) <= _ZERO + 9 and number < 9 * 10**17:
        number = number * 10 + (_byte(text, at) - _ZERO)
        at += 1
    end = at
    while _ZERO <= _byte(text, end) <= _ZERO + 9:
        end += 1
    return end, number, end - at


@njit(inline="always")
def _byte(text: np.ndarray, at: int) -> int:
    return text[np.uintp(at)]  # unsigned, so that nothing checks for an index from the end
