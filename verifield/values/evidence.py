"""Settles a document's conventions from its text and the locale setting."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from verifield.values import locales
from verifield.values.conventions import Conventions, Order
from verifield.values.dates import DAY_AND_MONTH, Date, find_dates, has_digit
from verifield.values.marks import SHARED_SYMBOLS, currency_code
from verifield.values.numbers import Number, find_amounts
from verifield.values.origin import countries_of, language_of
from verifield.values.periods import find_periods

if TYPE_CHECKING:
    from babel import Locale

Amounts = list[tuple[str, Number]]
"""Each with its line."""

_MAJORITY = 3
"""OCR confuses `.` with `,`, so one mark settles a document by outnumbering the other this many times."""
_STATED_CURRENCY = re.compile(r"(?i:currency|w[aä]hrung|devise|divisa|moneda|valuta|munteenheid)\W{1,12}([A-Z]{3})\b")
_CURRENCY_WORD = re.compile(r"\b(?:[A-Z]{3}|RM)\b(?![ .(]{0,2}\d+(?![.,]?\d))|[€£₹]")
_RUPEES_IN_A_TITLE = re.compile(r"(?:\(|\b(?i:in|amount|total) )Rs\b").search
_WORLD_CURRENCIES = ("USD", "EUR", "GBP", "CHF", "JPY")
_LETTER_AFTER = re.compile(r" ?([A-Z])(?!\S)")
_SIGN_PAIRS = ("SH", "DC", "DH")
_FIGURES = re.compile(r"\d+")
_CODE_LIKE = re.compile(r"\d\d-\d\d-\d\d")


def settle(lines: Iterable[str] = (), locale: str | None = None) -> Conventions:
    """What the page proves comes first, then the locale setting, then the address, currency and language.

    The lines' order doesn't matter. An unknown locale raises UsageError.
    """
    setting = locales.load(locale) if locale else None
    texts = {line.strip() for line in lines}
    figures = [text for text in texts if has_digit(text)]
    spoken = language_of(texts)
    language = spoken or (setting.language if setting else None)
    # The setting's month names are worth having even where labels are in English.
    known = Conventions(language=setting.language if setting and language == "en" else language, sign_letters="")
    countries = countries_of(texts, language)
    homes = {setting.territory} if setting and setting.territory else countries
    # `R` and `S/` are currencies only at home.
    at_home = replace(known, currency=_only({locales.national_currencies().get(country) for country in homes}))
    amounts = [(text, amount) for text in figures for amount in find_amounts(text, at_home)]
    currency = _currency(texts, amounts, homes, at_home)

    places = [locales.local(country, language) for country in countries] + _currency_home(currency, language)
    tongue = [locales.load(spoken)] if spoken and spoken != "en" else []
    decimal, group = _separators(amounts, setting, places or tongue)
    known = replace(known, decimal=decimal, group=group, currency=currency)
    hinted = _hinted_orders(places + tongue, currency)
    dates = [(text, date) for text in figures for date in find_dates(text, known)]
    order = _order(dates, known, locales.orders(setting) if setting else set(), hinted)
    is_unsure = not setting and order != "YMD" and _may_be_year_first(dates)
    return replace(known, order=order, may_be_year_first=is_unsure, sign_letters=_sign_letters(amounts, language))


def _only[T](values: Collection[T]) -> T | None:
    return next(iter(values)) if len(values) == 1 else None


def _prevailing[T](counts: Counter[T], lead: float = _MAJORITY) -> T | None:
    ranked = counts.most_common(2)
    return ranked[0][0] if ranked and (len(ranked) == 1 or ranked[0][1] >= lead * ranked[1][1]) else None


def _currency(texts: Collection[str], amounts: Amounts, countries: Collection[str], at_home: Conventions) -> str | None:
    stated = {code for text in texts for code in _STATED_CURRENCY.findall(text)} & locales.currency_codes()
    if len(stated) == 1:
        return _only(stated)
    national = {locales.national_currencies().get(country) for country in countries}
    words = (word for text in texts for word in _CURRENCY_WORD.findall(text))
    codes = (word if word in national else currency_code(word) for word in words)
    # Away from any amount, the code of some third country's currency is likelier to be an abbreviation.
    named = Counter(code for code in codes if code and (not countries or code in national or code in _WORLD_CURRENCIES))
    # Three capitals and a whole number are as often a room or an article as a price.
    marks = [a.currency for _, a in amounts if a.currency and (a.decimal or a.group or not a.currency.isalpha())]
    printed = Counter(mark if mark in SHARED_SYMBOLS else currency_code(mark, at_home) or mark for mark in marks)
    shared = Counter({mark: count for mark, count in printed.items() if mark in SHARED_SYMBOLS})
    symbol = _prevailing(shared)
    if all(mark[:2].lower() == "rs" for mark in shared) and (shared or any(map(_RUPEES_IN_A_TITLE, texts))):
        symbol = "Rs"
    if symbol is None or shared.total() < printed.total() / 2:
        return _prevailing(printed - shared + named, lead=1.5)
    # A code beside a few amounts is a foreign purchase, so the home country's currency goes before it.
    beside_amounts = {code for code in named if named[code] <= printed[code]}
    for candidates in (named.keys() - beside_amounts, national, beside_amounts):
        if fitting := [code for code in SHARED_SYMBOLS[symbol] if code in candidates]:
            return _only(fitting)
    return "INR" if symbol == "Rs" and not countries else None


def _currency_home(currency: str | None, language: str | None) -> list["Locale"]:
    """An ISO code starts with its country's, but euros and US dollars are at home in many."""
    if not currency or currency in ("USD", "EUR") or locales.national_currencies().get(currency[:2]) != currency:
        return []
    return [locales.local(currency[:2], language)]


def _hinted_orders(places: list["Locale"], currency: str | None) -> set[Order]:
    orders = {order for place in places for order in locales.orders(place)}
    if currency == "EUR":
        orders.add("DMY")
    # The whole world bills in US dollars, so they count only where nothing else does.
    return {"MDY"} if currency == "USD" and not orders else orders


def _separators(amounts: Amounts, setting: "Locale | None", hints: list["Locale"]) -> tuple[str | None, str | None]:
    clear = [(text, amount) for text, amount in amounts if amount.doubt is None]
    marks = Counter(amount.decimal for _, amount in clear if amount.decimal)
    # `02.10` may be a date, and so can't outvote a comma.
    if marks[","]:
        marks["."] -= sum(bool(DAY_AND_MONTH.fullmatch(text, amount.start, amount.end)) for text, amount in clear)
    marks.update("," if a.group == "." else "." for _, a in clear if not a.decimal and a.group in (".", ","))
    marks = +marks
    usual = {locales.separators(place) for place in ([setting] if setting else hints)}
    decimal = _prevailing(marks)
    if decimal is None and (setting or not marks):
        decimal = _only({mark for mark, _ in usual})

    group = _prevailing(Counter(amount.group for _, amount in clear if amount.group and amount.group != decimal))
    if group is None:
        group = _only({group for mark, group in usual if mark == decimal})
        # Countries that group with dots or apostrophes also use spaces, so only the page can rule those out.
        group = group if group in (" ", ",") else None
    return decimal, group


def _sign_letters(amounts: Amounts, language: str | None) -> str:
    letters = {match[1] for text, amount in amounts if (match := _LETTER_AFTER.match(text, amount.end))}
    return next((pair for pair in _SIGN_PAIRS if letters == set(pair)), "SH" if language == "de" else "")


def _may_be_year_first(dates: list[tuple[str, Date]]) -> bool:
    """`26/01/03` and `26/01/17` are likelier two days of a month than one day in years far apart."""
    short = (_FIGURES.findall(text, date.start, date.end) for text, date in dates if date.order and date.year)
    ends = [(int(first), int(last)) for first, _, last, *rest in short if len(first) == len(last) == 2 and not rest]
    if not ends:
        return False
    firsts, lasts = [first for first, _ in ends], [last for _, last in ends]
    return min(firsts) > 12 and max(lasts) <= 31 and max(firsts) - min(firsts) <= 1 < max(lasts) - min(lasts)


def _order(dates: list[tuple[str, Date]], known: Conventions, setting: set[Order], hinted: set[Order]) -> Order | None:
    firm: dict[Order, set[str]] = {}
    frail: dict[Order, set[str]] = {}
    for text, date in dates:
        if date.order is None or date.doubt or date.day == date.month:
            continue
        # A card's expiry looks like a yearless date, and a sort code like a short one, so one of them proves nothing.
        if date.year and not _CODE_LIKE.fullmatch(text, date.start, date.end):
            firm.setdefault(date.order, set()).add(date.iso)
        elif date.year or date.start == 0:
            frail.setdefault(date.order, set()).add(date.iso)
    proven = {*firm, *(order for order, days in frail.items() if len(days) > 1)}

    if (setting or hinted) == {"YMD"} and not any(_ends_in_full_year(text, date) for text, date in dates):
        return "YMD"
    if len(proven) > 1:
        return _only(setting) or _proven_by_form(dates)
    if order := _only(proven):
        # One date may be a misreading, which is enough to doubt the setting but not to overrule it.
        witnesses = firm.get(order, set()) | frail.get(order, set())
        return order if not setting or order in setting or len(witnesses) > 1 else None
    # A match can be chance (invoiced on 4 March, due on 03/04), so it adds to the hints and overrules none.
    return _only(setting) or _only(hinted | frail.keys() | _matching_named_dates(dates, known))


def _proven_by_form(dates: list[tuple[str, Date]]) -> Order | None:
    """Conflicting proof is harmless where it is written unlike every ambiguous date, as a printer's stamp may be."""
    proof: dict[tuple[str, int], set[Order | None]] = {}
    needed = set()
    for text, date in dates:
        if date.order and date.day != date.month:
            figures = _FIGURES.findall(text, date.start, date.end)
            form = text[date.start + len(figures[0])], len("".join(figures[2:]))
            if date.doubt:
                needed.add(form)
            else:
                proof.setdefault(form, set()).add(date.order)
    return _only({order for form in needed for order in proof.get(form, {None})})


def _ends_in_full_year(text: str, date: Date) -> bool:
    return date.order is not None and text[date.end - 4 : date.end] == str(date.year)


def _matching_named_dates(dates: list[tuple[str, Date]], known: Conventions) -> set[Order]:
    """The order under which ambiguous dates repeat a date, or all fall in a period, that is printed unmistakably."""
    doubtful = {(date.year, date.month, date.day): date for _, date in dates if date.doubt == "ambiguous"}.values()
    if not doubtful:
        return set()
    readings: dict[Order, list[Date]] = {
        "DMY": list(doubtful),
        "MDY": [replace(date, month=date.day, day=date.month) for date in doubtful],
    }
    clear = {date.iso for _, date in dates if date.order is None}
    lines = {text for text, date in dates if date.order is None}
    ranges = [period for text in lines for period in find_periods(text, known) if not period.is_month]
    # A document with many periods covers too much of the year to tell anything.
    period = _only({(each.first.iso, each.last.iso) for each in ranges}) and ranges[0]
    matching = {
        order
        for order, days in readings.items()
        if any(day.iso in clear for day in days) or (period and all(map(period.holds, days)))
    }
    return matching if len(matching) == 1 else set()
