"""The catalogue of layouts. A new one is one more `Layout`, here or in the caller's own code."""

from dataclasses import replace
from typing import Any

from benchmarks.generate.layout import Column as C
from benchmarks.generate.layout import Layout
from benchmarks.generate.locales import CH, DE, ES, FR, GB, IN, NL, US, Locale
from benchmarks.generate.sheet import LETTER, Family

NAVY, GREEN, WINE, TEAL = (0.07, 0.2, 0.4), (0.05, 0.35, 0.2), (0.45, 0.08, 0.16), (0.0, 0.35, 0.4)

# fmt: off
LAYOUTS = {
    "us-checking": Layout(
        "Example National Bank", US,
        (C("date", "Date", 13), C("description", "Description", 42), C("debit", "Withdrawals", 15),
         C("credit", "Deposits", 14), C("balance", "Balance", 16)),
        "MM/dd/y", paper=LETTER, accent=NAVY, header="shaded", rules="rows", identical_rows=5),
    "us-by-type": Layout(
        "Specimen Savings & Loan", US,
        (C("date", "Date", 6), C("description", "Description", 49), C("debit", "Debits", 15),
         C("credit", "Credits", 15), C("balance", "Balance", 15)),
        "MM/dd", paper=LETTER, family="mono", size=8.5, leading=1.45, year_end=True, tight_dates=True, bare_cents=True,
        listed_twice=True, balance_signs=("{}-", "{}")),
    "us-card": Layout(
        "Sample Card Services", US,
        (C("date", "Trans Date", 13), C("value_date", "Post Date", 13), C("description", "Description", 42),
         C("reference", "Reference", 17), C("amount", "Amount", 15)),
        "MMM d", period_dates=("MMM d, y", "MMM d, y"), card=True, year_end=True, symbol="${}", paper=LETTER, size=8.5,
        accent=TEAL, header="reversed", zebra=True, summary="across", extra_fields=(("Reward points", "1,234"),)),
    "us-business": Layout(
        "Placeholder Trust Company", US,
        (C("date", "Posted", 12), C("description", "Transaction detail", 54), C("amount", "Amount", 17),
         C("balance", "Running balance", 17)),
        "M/d/yy", period_dates=("MMMM d", "MMMM d, y"), signs=("({})", "{}"), balance_signs=("({})", "{}"),
        overdrawn=True, paper=LETTER, family="serif", size=10, leading=1.55, newest_first=True, detail_lines=1,
        repeat_header=False),
    "gb-current": Layout(
        "Sampleton Building Society", GB,
        (C("date", "Date", 13), C("description", "Payment type and details", 45), C("debit", "Paid out", 14),
         C("credit", "Paid in", 13), C("balance", "Balance", 15)),
        "dd MMM yy", period_dates=("d MMMM", "d MMMM y"), balance_signs=("{} OD", "{}"), overdrawn=True, leading=1.5,
        accent=WINE, summary="rows", day_end_balances=True, merged_dates=True, detail_lines=2, amount_line="last",
        carried_forward=True),
    "gb-card": Layout(
        "Example Card Company", GB,
        (C("date", "Date", 12), C("description", "Transaction", 68), C("amount", "Amount", 20)),
        "dd MMM", card=True, year_end=True, signs=("{} CR", "{}"), balance_signs=("{} CR", "{}"), symbol="£{}",
        size=9.5, accent=GREEN, rules="rows", detail_lines=1, identical_rows=2),
    "in-savings": Layout(
        "Sample Bank of India", IN,
        (C("date", "Txn Date", 12), C("value_date", "Value Date", 12), C("description", "Narration", 30),
         C("reference", "Ref No.", 13), C("amount", "Amount", 16), C("balance", "Balance", 17)),
        "dd/MM/y", signs=("{} Dr", "{} Cr"), balance_signs=("{} Dr", "{} Cr"), scale=80, size=8, leading=2.0,
        accent=NAVY, header="shaded", rules="grid", detail_lines=1, stamp="COPY"),
    "de-giro": Layout(
        "Musterbank eG", DE,
        (C("date", "Buchung", 11), C("value_date", "Wert", 11), C("description", "Vorgang", 58),
         C("amount", "Betrag in EUR", 20)),
        "dd.MM.", signs=("{} S", "{} H"), balance_signs=("{} S", "{} H"), year_end=True, leading=1.6, summary="rows",
        detail_lines=3, carried_forward=True),
    "de-business": Layout(
        "Beispiel Sparkasse", DE,
        (C("date", "Datum", 14), C("description", "Verwendungszweck", 50), C("amount", "Umsatz", 18),
         C("balance", "Saldo", 18)),
        "dd.MM.y", signs=("{}-", "{}+"), balance_signs=("{}-", "{}+"), overdrawn=True, family="mono", size=8.5,
        leading=1.6, detail_lines=2, split_rows=True, repeat_header=False, later_shift=26),
    "ch-private": Layout(
        "Muster Kantonalbank", CH,
        (C("date", "Datum", 11), C("description", "Buchungstext", 36), C("debit", "Belastung", 14),
         C("credit", "Gutschrift", 14), C("value_date", "Valuta", 11), C("balance", "Saldo", 14)),
        "dd.MM.yy", scale=4, size=8.5, accent=TEAL, zebra=True, summary="rows", day_end_balances=True, detail_lines=2,
        later_shift=14),
    "fr-courant": Layout(
        "Banque Exemple", FR,
        (C("date", "Date", 9), C("description", "Libellé", 48), C("value_date", "Valeur", 9), C("debit", "Débit", 17),
         C("credit", "Crédit", 17)),
        "dd/MM", scale=2, family="serif", size=10, leading=1.6, accent=GREEN, header="shaded", rules="grid",
        detail_lines=2, amount_line="any", merged_dates=True),
    "es-cuenta": Layout(
        "Banco Ejemplo", ES,
        (C("date", "Fecha", 15), C("value_date", "Fecha valor", 15), C("description", "Concepto", 38),
         C("amount", "Importe", 16), C("balance", "Saldo", 16)),
        "d MMM y", symbol="{} €", accent=WINE, header="reversed", zebra=True, summary="across", newest_first=True),
    "nl-betaal": Layout(
        "Voorbeeldbank", NL,
        (C("date", "Datum", 14), C("description", "Omschrijving", 60), C("amount", "Bedrag", 18),
         C("side", "Af/Bij", 8)),
        "dd-MM-y", sides=("Af", "Bij"), symbol="€ {}", accent=NAVY, rules="rows", summary="across", detail_lines=2,
        split_rows=True, identical_rows=3),
}


def _worded(locale: Locale, **words: Any) -> Locale:
    return replace(locale, words=replace(locale.words, **words))


# These were made after the statement reader, to measure it on layouts that it wasn't written for.
HELD_OUT = {
    "us-sections": Layout(
        "Mock Federal Bank", _worded(US, opening="Beginning Balance", closing="Ending Balance", span="{} through {}",
                                     credits="Deposits and Additions", debits="Withdrawals and Fees"),
        (C("date", "DATE", 9), C("description", "DESCRIPTION", 73), C("amount", "AMOUNT", 18)),
        "MM/dd", signs=("{}", "{}"), symbol="${}", paper=LETTER, letterhead="sentence", detail_lines=1, year_end=True,
        sections=("DEPOSITS AND ADDITIONS", "ELECTRONIC WITHDRAWALS"), daily_balances="DAILY ENDING BALANCE"),
    "us-amount-first": Layout(
        "Demo Community Bank", _worded(US, opening="Balance Last Statement", closing="Balance This Statement",
                                       account="Primary Account No.", period="For the period"),
        (C("date", "Date posted", 13), C("amount", "Amount", 15), C("description", "Transaction description", 52),
         C("reference", "Reference number", 20)),
        "MM-dd", signs=("{}", "{}"), paper=LETTER, family="serif", size=10, summary="across", letterhead="stacked",
        sections=("Credits", "Checks and other deductions")),
    "us-store-card": Layout(
        "Specimen Store Card", _worded(US, opening="Previous Balance", closing="New Balance", card="Account ending",
                                       credits="Payments & Credits", debits="Purchases", period="Billing cycle"),
        (C("reference", "Reference #", 17), C("date", "Sale date", 12), C("value_date", "Post date", 12),
         C("description", "Merchant", 43), C("amount", "Amount", 16)),
        "MM/dd/yy", card=True, signs=("({})", "{}"), symbol="${}", paper=LETTER, size=8, letterhead="stacked",
        sections=("Payments and Other Credits", "Purchases and Other Charges"), rules="rows"),
    "gb-app": Layout(
        "Placeholder Money", _worded(GB, opening="Start balance", closing="End balance", credits="Money in",
                                     debits="Money out", span="{} - {}", page="{}/{}"),
        (C("date", "Date", 16), C("description", "Details", 42), C("credit", "In (£)", 14), C("debit", "Out (£)", 14),
         C("balance", "Balance (£)", 14)),
        "EEE d MMM", symbol="£{}", summary="signed", letterhead="sentence", newest_first=True, merged_dates=True,
        leading=2.3, detail_lines=1, overdrawn=True),
    "in-passbook": Layout(
        "Specimen Co-operative Bank", _worded(IN, account="A/c No.", opening="B/F", closing="Closing Bal"),
        (C("date", "Date", 12), C("reference", "Chq./Ref.No.", 13), C("description", "Particulars", 33),
         C("side", "Type", 6), C("amount", "Amount (Rs.)", 17), C("balance", "Balance (Rs.)", 19)),
        "dd-MMM-y", balance_signs=("{}Dr", "{}Cr"), scale=40, size=7.5, summary="rows", letterhead="stacked",
        rules="grid", detail_lines=2, repeat_header=False),
    "de-soll-haben": Layout(
        "Beispiel Direktbank", _worded(DE, opening="Kontostand am", closing="Kontostand am", account="IBAN",
                                       credits="Zahlungseingänge", debits="Zahlungsausgänge", page="Blatt {} / {}"),
        (C("value_date", "Wertstellung", 14), C("date", "Buchungstag", 14), C("description", "Erläuterung", 42),
         C("debit", "Soll", 15), C("credit", "Haben", 15)),
        "dd.MM.yy", summary="signed", letterhead="sentence", detail_lines=2, carried_forward=True, size=8.5),
    "fr-releve": Layout(
        "Caisse Modèle", _worded(FR, opening="Solde précédent", closing="Solde en fin de période", account="Compte n°"),
        (C("date", "Date", 12), C("description", "Nature de l'opération", 43), C("debit", "Retraits", 15),
         C("credit", "Dépôts", 15), C("balance", "Solde", 15)),
        "d MMM", symbol="{} €", scale=3, summary="across", letterhead="stacked", day_end_balances=True, year_end=True,
        header="reversed", zebra=True, size=8.5),
    "es-libreta": Layout(
        "Caja Muestra", _worded(ES, opening="Saldo anterior", closing="Saldo actual"),
        (C("date", "F. Oper.", 10), C("description", "Concepto", 54), C("amount", "Importe", 18),
         C("balance", "Saldo", 18)),
        "dd/MM", signs=("{}", "{}"), family="mono", size=8, leading=1.4, summary="signed", letterhead="stacked"),
}
# fmt: on

_DENSE_FONTS: tuple[tuple[Family, float], ...] = (
    ("sans", 9),
    ("serif", 10),
    ("mono", 8.5),
    ("sans", 8),
    ("serif", 9),
    ("sans", 10),
)


def dense(variant: int = 0) -> Layout:
    """A plain statement of about 160 blocks a page, for measuring OCR. Variants differ in font, size and rules."""
    family, size = _DENSE_FONTS[variant % len(_DENSE_FONTS)]
    plain = replace(LAYOUTS["us-checking"], family=family, size=size, leading=15 / size, identical_rows=0)
    if variant % 2 == 0:
        return plain
    columns = (*plain.columns[:2], C("amount", "Amount", 20), C("balance", "Balance", 20))
    return replace(plain, columns=columns, rules="none", header="rule")
