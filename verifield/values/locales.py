"""What the Unicode locale data (CLDR) says about languages and countries. Babel loads on first need."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from verifield.model.errors import UsageError
from verifield.values.conventions import Order

if TYPE_CHECKING:
    from babel import Locale

LANGUAGES = ("en", "de", "fr", "es", "nl")
"""Those whose month names are always understood. A document's own language is added to them."""

_OTHER_MONTH_NAMES = {"janner": 1, "febr": 2, "maerz": 3, "mrz": 3, "juill": 7, "sept": 9, "setiembre": 9}
# CLDR gives each country one order, but these use several side by side.
_MIXED_ORDERS: dict[str, set[Order]] = {"CA": {"DMY", "MDY"}, "PH": {"DMY", "MDY"}, "ZA": {"DMY", "YMD"}}
_ORDER_BY_FIRST_FIELD: dict[str, Order] = {"d": "DMY", "M": "MDY", "y": "YMD"}


def check_locale(setting: str) -> str:
    """The canonical form (`de_DE`) of a locale as a user typed it (`de-de`, `de_DE.UTF-8`, `de`)."""
    return str(load(setting))


@lru_cache(maxsize=256)
def load(setting: str) -> "Locale":
    from babel import Locale, UnknownLocaleError

    name = re.split("[.@]", setting.strip())[0].replace("-", "_")
    try:
        if re.fullmatch(r"[A-Za-z]{2,3}(_[A-Za-z0-9]{2,4}){0,2}", name) and name.lower() != "und":
            locale = Locale.parse(name)
            # Babel answers an unknown country with the language's usual one, which would be a silent guess.
            if locale.territory is None or "_" not in name or name.upper().endswith(locale.territory):
                return locale
    except (UnknownLocaleError, ValueError):
        pass
    raise UsageError(
        "bad_locale", f"The locale {setting[:40]!r} is unknown. Give a language and a country, such as en_GB or de-DE."
    )


@cache
def local(country: str, language: str | None = None) -> "Locale":
    """The country's locale in this language if it has one, else in its main language."""
    from babel import Locale, UnknownLocaleError, localedata

    if language and localedata.exists(f"{language}_{country}"):
        return Locale(language, country)
    try:
        return Locale.parse(f"und_{country}")
    except UnknownLocaleError:
        return Locale("en", "001")


def orders(locale: "Locale") -> set[Order]:
    """The orders in which dates are written in figures there. English alone names no order."""
    if str(locale) == "en":
        return set()
    first = next(letter for letter in locale.date_formats["short"].pattern if letter in _ORDER_BY_FIRST_FIELD)
    return _MIXED_ORDERS.get(locale.territory or "", {_ORDER_BY_FIRST_FIELD[first]})


def separators(locale: "Locale") -> tuple[str, str]:
    """The decimal mark and the thousands separator."""
    symbols = locale.number_symbols["latn"]
    group = symbols["group"]
    return symbols["decimal"], " " if group.isspace() else group.replace("’", "'")


def fold(word: str) -> str:
    """Without case, accents or dots, which print and OCR drop at will."""
    word = word.casefold().replace(".", "")
    if word.isascii():
        return word
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))


@cache
def month_numbers(language: str | None) -> dict[str, int]:
    """Folded month names and abbreviations."""
    if language is not None:
        return month_numbers(None) | _month_numbers(language)
    return {name: month for known in LANGUAGES for name, month in _month_numbers(known).items()} | _OTHER_MONTH_NAMES


def _month_numbers(language: str) -> dict[str, int]:
    names = {
        fold(name): month
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for month, name in load(language).months[context][width].items()
    }
    # Three letters are a common abbreviation in any language, unless they fit two months (juin, juillet).
    stems = {name[:3]: {month for other, month in names.items() if other[:3] == name[:3]} for name in names}
    return {stem: min(months) for stem, months in stems.items() if len(months) == 1} | names


@cache
def weekday_names(language: str | None = None) -> frozenset[str]:
    """Folded, in full and abbreviated."""
    widths = ("wide", "abbreviated")
    languages = map(load, {*LANGUAGES, language or "en"})
    return frozenset(fold(name) for known in languages for w in widths for name in known.days["format"][w].values())


@cache
def national_currencies() -> dict[str, str]:
    """Each country's newest currency that is legal tender, its own before a foreign one."""
    from babel.core import get_global

    return {
        country: max(current)[-1]
        for country, history in get_global("territory_currencies").items()
        if (current := [(code[:2] == country, start or (), code) for code, start, end, ok in history if ok and not end])
    }


@cache
def currency_codes() -> frozenset[str]:
    """ISO codes in use since the euro's arrival, so that archives are understood too."""
    from babel.core import get_global

    histories = get_global("territory_currencies").values()
    return frozenset(code for each in histories for code, _, end, ok in each if ok and (not end or end[0] > 2002))


@cache
def country_codes(language: str) -> dict[str, str]:
    """Countries' folded names in a language."""
    names = load(language).territories.items()
    return {fold(name): country for country, name in names if country in national_currencies()}
