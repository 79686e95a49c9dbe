"""Joint names reduced to their meaning: `mixamorig:LeftUpLeg` is the left "upleg"."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_AFFIX = re.compile(
    r"^.*[:|]|^(mixamorig\d*|bip\s?\d+|cc_base|j_bip(_c(?=_))?|def(?=-))|\.x$", re.IGNORECASE
)
_LONGEST_NAME = 100
_FILLER = {"study", "computed", "jnt", "bone", "bind", "stretch", "position", "pos"}
_SHORTENED = {"lateral": "lat", "medial": "med", "malleolus": "mal"}
_SIDE_WORDS = {
    **dict.fromkeys(("left", "l", "lt", "lf", "lft"), "left"),
    **dict.fromkeys(("right", "r", "rt", "rgt"), "right"),
}


def meanings(joints: Sequence[str], stems: Collection[str]) -> list[str]:
    """Each joint as "stem", "left.stem" or "right.stem". Known `stems` tell LASI from lowerback."""
    names = [_words(joint[-_LONGEST_NAME:]) for joint in joints]
    # What all but a root or two begin with is the name of the character.
    columns = zip(*names[2:], strict=False) if len(names) > 8 else ()
    shared = [column[0] for column in takewhile(_is_one_word_of_no_side, columns)]
    return [
        _meaning(words[len(shared) :] if words[: len(shared)] == shared else words, stems)
        for words in names
    ]


def _is_one_word_of_no_side(words: Sequence[str]) -> bool:
    return len(set(words)) == 1 and words[0] not in _SIDE_WORDS


def _words(name: str) -> list[str]:
    words = (word.lower() for word in _WORD.findall(_AFFIX.sub("", name)))
    return [_SHORTENED.get(word, word.lstrip("0") or "0") for word in words if word not in _FILLER]


def _meaning(words: list[str], stems: Collection[str]) -> str:
    for index, word in enumerate(words):
        if word in _SIDE_WORDS:
            return f"{_SIDE_WORDS[word]}.{''.join(words[:index] + words[index + 1 :])}"
    name = "".join(words)
    for mark in ("left", "right", "l", "r"):
        side = _SIDE_WORDS[mark]
        if name.startswith(mark) and name.removeprefix(mark) in stems:
            return f"{side}.{name.removeprefix(mark)}"
        if name not in stems and name.removesuffix(mark) in stems:
            return f"{side}.{name.removesuffix(mark)}"
    return name


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """The names, with a number added to any that is blank or repeats an earlier one."""
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        while not name or name in taken:
            name = f"{name} ({number})".strip()
        taken[name] = None
    return tuple(taken)
