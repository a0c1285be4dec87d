"""Which language a document is in, and which countries its addresses name."""

import re
from collections.abc import Collection

from verifield.values.ibans import find_ibans
from verifield.values.locales import country_codes, fold

# Words of business papers that no other language on this list shares.
_WORDS = {
    "en": "the and for your you from with this please thank account statement invoice receipt amount payment due "
    "number opening closing tax cash change price quantity paid purchase deposit deposits withdrawals period",
    "de": "und der die das für von vom bis mit sie ihre bitte rechnung betrag kontoauszug kontostand kontonummer summe "
    "seite mwst ust menge preis buchung zahlung lastschrift gutschrift überweisung währung gesamt zeitraum rückgeld",
    "fr": "le les du au et pour vous votre sur facture montant relevé compte solde tva ttc prix quantité virement "
    "prélèvement paiement échéance libellé période devise numéro merci règlement",
    "es": "el los las por su factura importe cuenta extracto fecha precio cantidad concepto pago recibo gracias "
    "movimientos divisa cargos abonos nómina vencimiento",
    "nl": "het een van voor uw op naar factuur bedrag rekening rekeningnummer afschrift rekeningafschrift btw aantal "
    "prijs omschrijving totaal betaling factuurdatum beginsaldo eindsaldo bij incasso",
    "it": "il della di fattura importo conto estratto prezzo quantità totale pagamento bonifico scadenza descrizione",
    "pt": "não da dos fatura conta extrato preço quantidade descrição obrigado lançamento vencimento transferência",
}
_VOCABULARY = {language: frozenset(words.split()) for language, words in _WORDS.items()}
_WORD = re.compile(r"[^\W\d_]{2,}")
_FEWEST_WORDS, _LEAD = 2, 1.5

# A state counts only with a ZIP code from its own range, since `ID 12345` and `DE 80333` are seldom American.
_US_ZIP = (
    r"(?:CT|MA|ME|NH|NJ|RI|VT) 0\d|(?:NY|PA) 1\d|DE 19|(?:DC|MD|NC|SC|VA|WV) 2\d|(?:AL|FL|GA|MS|TN) 3\d|IN 4[67]"
    r"|(?:KY|MI|OH) 4\d|(?:IA|MN|MT|ND|SD|WI) 5\d|(?:IL|KS|MO|NE) 6\d|(?:AR|LA|OK|TX) 7\d|(?:AZ|CO|NM|NV|UT|WY) 8\d"
    r"|ID 83|(?:AK|CA|HI|OR|WA) 9\d"
).replace(" ", r",?\s{1,3}")
_ADDRESS = re.compile(
    rf"\b(?:(?P<US>(?:{_US_ZIP})\d{{3}}(?! [A-Z][a-zäöü])|U\.?S\.?A|United States of America)"
    r"|(?P<CA>[ABCEGHJ-NPRSTVXY]\d[A-Z] \d[A-Z]\d)"
    r"|(?P<GB>[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}(?=[,.]|$| U)|\.co\.uk)"
    r"|(?P<AU>(?:NSW|VIC|QLD|TAS|ACT) \d{4}|(?i:pty\.? ltd))"
    r"|(?P<NL>[1-9]\d{3} [A-Z]{2}(?= {1,2}[A-Z][a-z]{2,}[\w -]{0,20}$))"
    r"|(?P<MY>(?i:sdn\.? ?bhd))|(?P<SG>(?i:pte\.? ltd|singapore \d{6}))|(?P<IN>GSTIN|IFSC|(?i:pvt\.? ltd)))\b"
)
_LAST_PART = re.compile(r"(?:^|[,\d|·•-])\s?([^\W\d_][^,\d|·•-]{3,32})$")
# Each is as often a person, a food or an American town.
_NOT_ONLY_COUNTRIES = frozenset(
    {"chad", "chile", "china", "georgia", "jamaica", "jersey", "jordan", "lebanon", "turkey"}
)


def language_of(lines: Collection[str]) -> str | None:
    words = {word for line in lines for word in _WORD.findall(line.lower())}
    (most, language), (next_most, _), *_ = sorted(((len(words & own), name) for name, own in _VOCABULARY.items()))[::-1]
    return language if most >= max(_FEWEST_WORDS, _LEAD * next_most) else None


def countries_of(lines: Collection[str], language: str | None) -> set[str]:
    """From postcodes, legal forms, IBANs, and countries' names at the end of an address."""
    names = country_codes("en") | country_codes(language or "en")
    countries = set()
    for line in lines:
        countries |= {match.lastgroup or "" for match in _ADDRESS.finditer(line)}
        countries |= {iban.number[:2] for iban in find_ibans(line)}
        if last := _LAST_PART.search(line, max(len(line) - 36, 0)):
            name = fold(last[1]).strip()
            if name in names and name not in _NOT_ONLY_COUNTRIES:
                countries.add(names[name])
    return countries
