"""What counts as a misreading: a change of letter, digit or sign, or of where a number's separators stand."""

import re

_DASHES = str.maketrans("−–", "--")
_MEANINGFUL = re.compile(r"[\w()]|(?<![A-Z])[.,](?=\d)|(?<=\d)-|-(?=(?:RM|[$€£])?[.,]?\d)")
_AMOUNT = re.compile(r"[-+(]*(?:RM|[$€£])?[-+(]?[\d,.']*[.,]\d\d[-)]?(?:€|CR|DR)?")
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d\.\d\d")


def compact(text: str) -> str:
    return "".join(text.upper().translate(_DASHES).split())


def meaning(text: str) -> str:
    """Two readings with the same meaning differ at most in case, spaces and the punctuation of prose."""
    return "".join(_MEANINGFUL.findall(compact(text))).replace(",", ".")


def is_amount(text: str) -> bool:
    """Whether the whole text is one sum of money, with its cents."""
    return bool(_AMOUNT.fullmatch(compact(text))) and not _DOTTED_DATE.fullmatch(compact(text))


def is_negative(text: str) -> bool:
    return any(mark in meaning(text) for mark in "-()") or meaning(text).endswith("DR")


def digits_of(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
