"""The signs and currencies that stand around a number."""

import re
from dataclasses import dataclass
from typing import Literal

from verifield.values.conventions import UNSETTLED, Conventions
from verifield.values.locales import currency_codes

Sign = Literal["minus", "plus", "brackets", "debit", "credit"]

DASHES = r"\-‐‑‒–—―−﹣－"
"""For use inside a character class, as is SPACES."""
SPACES = " \u00a0\u2007\u2009\u202f"

# fmt: off
_SYMBOLS = {
    "€": "EUR", "Euro": "EUR", "EURO": "EUR", "euros": "EUR", "£": "GBP", "£GB": "GBP",
    "₹": "INR", "₩": "KRW", "₪": "ILS",
    "₺": "TRY", "₽": "RUB", "₴": "UAH", "₦": "NGN", "₱": "PHP", "฿": "THB", "₫": "VND", "RM": "MYR", "Rp": "IDR",
    "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "Fr.": "CHF", "SFr.": "CHF", "US$": "USD", "$US": "USD", "A$": "AUD",
    "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "$CA": "CAD", "NZ$": "NZD", "S$": "SGD", "SG$": "SGD", "HK$": "HKD",
    "NT$": "TWD", "MX$": "MXN", "R$": "BRL", "RD$": "DOP", "EC$": "XCD", "TT$": "TTD", "J$": "JMD", "N$": "NAD",
    "BZ$": "BZD", "MOP$": "MOP", "WS$": "WST", "T$": "TOP", "U$S": "USD", "$ US": "USD", "$\u00a0US": "USD",
    "$ CA": "CAD", "$\u00a0CA": "CAD", "GB£": "GBP", "UK£": "GBP", "E£": "EGP", "CN¥": "CNY", "JP¥": "JPY",
    "GH₵": "GHS", "₡": "CRC", "₲": "PYG", "₭": "LAK", "₮": "MNT", "₸": "KZT", "₼": "AZN", "₾": "GEL", "֏": "AMD",
    "৳": "BDT", "៛": "KHR",
}
_RUPEES, _CROWNS, _YEN = ("INR", "PKR", "LKR", "NPR", "MUR"), ("SEK", "NOK", "DKK", "ISK"), ("JPY", "CNY")
_FRANCS = ("XAF", "XOF")
# Elsewhere these are letters and words like any other, so they too count only in a document known to be in them.
_WORDLIKE_SYMBOLS = {
    "R": ("ZAR",), "K": ("MMK", "PGK", "ZMW"), "L": ("HNL",), "P": ("BWP",), "Q": ("GTQ",), "E": ("SZL",),
    "M": ("LSL",), "D": ("GMD",), "S/": ("PEN",), "S/.": ("PEN",), "B/.": ("PAB",), "Bs": ("BOB", "VES"),
    "Bs.": ("BOB", "VES"), "Bs.S": ("VES",), "Gs.": ("PYG",), "Afl.": ("AWG",), "Cg.": ("XCG",), "lei": ("RON", "MDL"),
    "Lei": ("RON", "MDL"), "KM": ("BAM",), "Lekë": ("ALL",), "Ksh": ("KES",), "KSh": ("KES",), "TSh": ("TZS",),
    "USh": ("UGX",), "MK": ("MWK",), "Kz": ("AOA",), "MTn": ("MZN",), "Db": ("STN",), "Le": ("SLE",), "Ar": ("MGA",),
    "DA": ("DZD",), "DT": ("TND",), "LS": ("SYP",), "UM": ("MRU",), "SR": ("SCR",), "Rf": ("MVR",), "RF": ("RWF",),
    "VT": ("VUV",), "Nu.": ("BTN",), "Nfk": ("ERN",), "FBu": ("BIF",), "Fdj": ("DJF",), "FC": ("CDF",), "CF": ("KMF",),
    "FG": ("GNF",), "FCFA": _FRANCS, "F CFA": _FRANCS, "F\u202fCFA": _FRANCS, "FCFP": ("XPF",),
    "Br": ("BYN", "ETB"), "G": ("HTG",), "den": ("MKD",), "soʻm": ("UZS",),
}
SHARED_SYMBOLS = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP", "BND", "JMD", "TTD", "FJD",
          "BBD", "BMD", "BSD", "BZD", "CUP", "GYD", "KYD", "LRD", "NAD", "SBD", "SRD", "UYU", "XCD"),
    "¥": _YEN, "￥": _YEN, "Rs": _RUPEES, "Rs.": _RUPEES, "RS.": _RUPEES,
    "kr": _CROWNS, "kr.": _CROWNS, **_WORDLIKE_SYMBOLS,
}
# These count as currencies only in a document known to be in them: `2 CUP` is rarely Cuban pesos.
_WORDLIKE_CODES = frozenset({
    "ALL", "AMD", "ANG", "BAM", "BHD", "BOB", "BSD", "COP", "CUP", "CVE", "DOP", "GEL", "KGS", "LSL", "MAD", "MOP",
    "MRO", "NAD", "PEN", "RON", "RUB", "SCR", "SDD", "SIT", "SOS", "SRD", "STD", "STN", "TMT", "TOP", "TRY",
})
_SIGN_WORDS: dict[str, Sign] = {
    "dr": "debit", "db": "debit", "od": "debit", "af": "debit", "soll": "debit", "debit": "debit", "debe": "debit",
    "cr": "credit", "bij": "credit", "haben": "credit", "credit": "credit", "haber": "credit",
}
# fmt: on
_SIGN_LETTERS: dict[str, Sign] = {"S": "debit", "D": "debit", "H": "credit", "C": "credit"}

_LETTER = r"[^\W\d_]"
_ALL_SYMBOLS = sorted([*_SYMBOLS, *SHARED_SYMBOLS], key=len, reverse=True)
_CURRENCY = "|".join([*map(re.escape, _ALL_SYMBOLS), "[A-Z]{3}"])
# A currency that starts with a letter can't continue a word; a symbol can (`Total$5`).
_CURRENCY_BEFORE = re.compile(rf"(?:(?<!{_LETTER})|(?!{_LETTER}))(?:{_CURRENCY})\Z")
# A lone letter after a number is a unit or a tax code.
_CURRENCY_AFTER = re.compile(rf"(?:{_CURRENCY})(?!{_LETTER})(?<!(?<!{_LETTER})[A-Z])")
_SHORT_FOREIGN_WORD = r"[\u0430-\u17ff\u200b-\u200f\u20a0-\u20cf][\u0430-\u17ff\u200e\u200f.]{0,5}"
"""In small Cyrillic letters or a script of Asia, or only a mark of direction."""
_MAYBE_CURRENCY = "|".join([*map(re.escape, sorted([*_WORDLIKE_SYMBOLS, *_WORDLIKE_CODES])), _SHORT_FOREIGN_WORD])
_SIGN_AND_MAYBE_CURRENCY = re.compile(
    rf"(?<![\w{DASHES}])([{DASHES}(])(?![A-Z][{SPACES}]\Z)(?:{_MAYBE_CURRENCY})[{SPACES}]?\Z"
)
_MAYBE_CURRENCY_AND_BRACKET = re.compile(rf"[{SPACES}]?(?![A-Z]\))(?:{_MAYBE_CURRENCY})?\)")
_WORD_AFTER = re.compile(rf"({_LETTER}{{1,6}})(?:\.(?!\w)|(?![\w/&'’-]))")
_LATER_SUFFIX = re.compile(rf"[\d.,'’{SPACES}]{{1,24}}(?:{_CURRENCY})(?![{SPACES}]?\d)|[\d.,'’{SPACES}]{{1,24}}€")
_PHRASE_GOES_ON = re.compile(rf"[{SPACES}]({_LETTER}{{2,4}})")
_DASH = frozenset(DASHES[1:])
_LONGEST_CURRENCY = 5


@dataclass(slots=True)
class Marks:
    """A number's span, which grows as the marks around it are taken in."""

    start: int
    end: int
    sign: Sign | None = None
    currency: str | None = None
    loose_sign: bool = False


def parse_sign(text: str) -> Sign | None:
    """A sign that stands alone, as in a column of `CR` and `DR`, `Af` and `Bij`, or `S` and `H`."""
    mark = text.strip().removesuffix(".")
    if mark in _DASH:
        return "minus"
    return "plus" if mark == "+" else _SIGN_LETTERS.get(mark) or _SIGN_WORDS.get(mark.lower())


def currency_code(mark: str | None, conventions: Conventions = UNSETTLED) -> str | None:
    """The ISO code for a printed symbol or code. A shared symbol, like `$`, has one only if the document settles it."""
    if mark is None:
        return None
    if mark == "C$" and conventions.currency == "NIO":
        return "NIO"
    if mark in SHARED_SYMBOLS:
        return conventions.currency if conventions.currency in SHARED_SYMBOLS[mark] else None
    if mark == conventions.currency or (len(mark) == 3 and mark not in _WORDLIKE_CODES and mark in currency_codes()):
        return mark
    return _SYMBOLS.get(mark)


def marks_around(text: str, start: int, end: int, floor: int, conventions: Conventions) -> Marks:
    """The marks of the digits at `start:end`. Those before `floor` belong to an earlier value."""
    marks = Marks(start, end)
    bracket = _take_leading(text, marks, floor, conventions)
    _take_trailing(text, marks, bracket, conventions)
    return marks


def take_sign_beyond(text: str, marks: Marks, floor: int) -> None:
    """In `-S/ 5.25` and `(5,25 lei)`, what may be a currency parts an amount from its sign, which is then loose."""
    lead = _SIGN_AND_MAYBE_CURRENCY.search(text, max(marks.start - _LONGEST_CURRENCY - 3, floor), marks.start)
    start = lead.start() if lead else marks.start - 1
    if lead and lead[1] != "(":
        marks.sign, marks.start, marks.loose_sign = "minus", start, True
    elif start >= floor and text[start] == "(" and (tail := _MAYBE_CURRENCY_AND_BRACKET.match(text, marks.end)):
        marks.sign, marks.start, marks.end, marks.loose_sign = "brackets", start, tail.end(), True


def _is_currency(mark: str, conventions: Conventions) -> bool:
    return (mark in SHARED_SYMBOLS and mark not in _WORDLIKE_SYMBOLS) or currency_code(mark, conventions) is not None


def _take_leading(text: str, marks: Marks, floor: int, conventions: Conventions) -> Marks | None:
    """Where a bracket opens, returns the marks as they would be without it, in case it never closes."""
    unbracketed = None
    while marks.start > floor:
        spaced = text[marks.start - 1] in SPACES
        at = marks.start - 1 - spaced
        if at < floor:
            break
        mark, before = text[at], text[max(at - 2, floor) : at]
        if (mark in _DASH or mark == "+") and not marks.sign:
            if before[-1:] in _DASH or (before[-1:].isdigit() and spaced):
                break  # a leader line, or the trailing sign of something else
            opens_phrase = not before.strip() or before.rstrip()[-1] in ":=("
            after_currency = _currency_ending(text, at - before.endswith(" "), floor, conventions) is not None
            is_tight = not spaced and not before[-1:].isalnum() and at != floor
            marks.loose_sign = mark != "+" and not (is_tight or after_currency or (opens_phrase and _apart(text, at)))
            marks.sign, marks.start = "plus" if mark == "+" else "minus", at
        elif mark == ")" and not marks.sign and text[max(at - 2, floor) : at] == "(-":
            marks.sign, marks.start = "minus", at - 2
        elif mark == "(" and not unbracketed:
            unbracketed = Marks(marks.start, marks.end, marks.sign, marks.currency, marks.loose_sign)
            marks.start = at
        elif not marks.currency and (currency := _currency_ending(text, at + 1, floor, conventions)):
            marks.currency, marks.start = currency, at + 1 - len(currency)
        else:
            break
    return unbracketed


def _apart(text: str, at: int) -> bool:
    """Whether the dash at `at` is not simply between two values, as in `5.00 - 7.00`."""
    return not text[max(at - 2, 0) : at].rstrip()[-1:].isdigit()


def _currency_ending(text: str, end: int, floor: int, conventions: Conventions) -> str | None:
    match = _CURRENCY_BEFORE.search(text, max(end - _LONGEST_CURRENCY, floor), end)
    return match[0] if match and _is_currency(match[0], conventions) else None


def _take_trailing(text: str, marks: Marks, unbracketed: Marks | None, conventions: Conventions) -> None:
    while marks.end < len(text):
        spaced = text[marks.end] in SPACES
        at = marks.end + spaced
        mark, after = text[at : at + 1], text[at + 1 : at + 3]
        if mark == ")" and unbracketed:
            marks.sign, marks.end, unbracketed = marks.sign or "brackets", at + 1, None
        elif (mark in _DASH or mark == "+") and not marks.sign:
            is_hyphen = after[:1].isalpha() and text[max(at - 3, 0)] not in ".,"
            if after.strip() if spaced else after[:1].isdigit() or after[:1] in _DASH or is_hyphen:
                break
            marks.sign, marks.end = "plus" if mark == "+" else "minus", at + 1
        elif not marks.currency and (currency := _currency_starting(text, at, spaced, conventions)):
            marks.currency, marks.end = currency, at + len(currency)
        elif not marks.sign and (word := _WORD_AFTER.match(text, at)) and _is_sign(word[1], conventions):
            following = _PHRASE_GOES_ON.match(text, word.end())
            if following and not _is_currency(following[1], conventions):
                if len(word[1]) > 3:
                    break  # `12.00 Debit card`
                marks.loose_sign = True  # `12.00 DR SMITH`
            marks.sign, marks.end = parse_sign(word[1]), word.end()
        else:
            break
    if unbracketed:
        marks.start = unbracketed.start
        marks.currency = marks.currency or unbracketed.currency


def _currency_starting(text: str, at: int, spaced: bool, conventions: Conventions) -> str | None:
    match = _CURRENCY_AFTER.match(text, at)
    if not match or not _is_currency(match[0], conventions):
        return None
    following = text[match.end() : match.end() + 2]
    # In `2 $4.50` and `2 RM 4.50`, the currency is the next number's; in `2,00 € 4,50 €` it is this one's.
    leads = following.lstrip(DASHES + "(")[:1].isdigit() or (
        following[1:].isdigit() and following[0] in SPACES and not _LATER_SUFFIX.match(text, match.end() + 1)
    )
    return None if spaced and leads else match[0]


def _is_sign(word: str, conventions: Conventions) -> bool:
    return word in conventions.sign_letters if len(word) == 1 else word.lower() in _SIGN_WORDS
