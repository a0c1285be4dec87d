"""What a piece of text looks like. Nothing is parsed here, and a misread character should not change the answer."""

import re
from enum import Enum
from functools import lru_cache

_MONTH = (
    r"(?:jan|ene|f[eé][bv]|m[aä]r|mrt|maa|a[pbv]r|ma[iy]|mei|ju[nli]|a[uo][gû]|ago|sep|o[ck]t|nov|d[eéi][cz])"
    r"(?:uary|uar|uari|vier|ro|ruary|ruar|ruari|rier|rero|ch|z|s|zo|rt|il|o|e|i|y|n|l|llet|io|ust|ustus|t|sto"
    r"|tember|tembre|tiembre|ober|obre|ubre|ember|embre|iembre|v)?\b\.?"
)
DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d\d?/\d\d?|\d\d\.\d\d\.|[0-3]\d-[0-3]\d"
    rf"|\d\d?\.?[- /]?{_MONTH}(?:[- /]?(?:19|20)\d\d|[-/]\d\d| \d\d(?= |$))?|{_MONTH} ?\d\d?(?:,? (?:19|20)\d\d)?",
    re.IGNORECASE,
)
AMOUNT = re.compile(r"[.,]\d\d(?![\d.,/])|[$€£¥₹] ?\d|\d ?[$€£¥₹]")
CURRENCY = re.compile(r"[-+]?(?:[A-Z]{0,2}[$€£¥₹]|EUR|USD|GBP|CHF|RM)")
SUFFIX = re.compile(r"CR|DR|Cr|Dr|%|€|[*†‡]+|\([1-9a-z]\)")
BULLET = re.compile(r"[^\w\s]|[o\ue000-\uf8ff]|\(?(?:\d\d?|[a-zA-Z]|[ivx]+)[.)]|\d\d?(?:\.\d\d?)+\.|\[\d+\]")
_PLACEHOLDER = re.compile(r"[\W_]{0,4}|n\.?/?[ads]\.?|\((?-i:[A-Z]{1,2})\)|x|nil", re.IGNORECASE)
_LONGEST_NUMBER = 60


class Kind(Enum):
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    BLANK = "blank"
    """A dash, `n/a` or unread ink: it may stand for anything."""


@lru_cache(maxsize=2048)
def kind_of(text: str) -> Kind:
    digits = sum(map(str.isdigit, text))
    if not digits:
        return Kind.BLANK if _PLACEHOLDER.fullmatch(text) else Kind.TEXT
    if DATE.fullmatch(text):
        return Kind.DATE
    if len(text) > _LONGEST_NUMBER or ";" in text:
        return Kind.TEXT
    letters = sum(map(str.isalpha, text))
    return Kind.NUMBER if letters <= min(digits, 3) or (letters <= 5 and AMOUNT.search(text)) else Kind.TEXT


def starts_midway(text: str) -> bool:
    """Whether it reads like the rest of a phrase that began on the line above."""
    return text[:1].islower() or text[:1] in ("(", "&")
