"""Whether a printed label says what a schema's name does: `netTotal` and "Summe netto", but not "Total VAT"."""

import re
from functools import lru_cache

from verifield.structure.labels import Labels, skeleton
from verifield.values.locales import currency_codes

Terms = frozenset[str]

_MEANINGS = {
    "total": "total|totals|sum|grand total|summe|gesamt|gesamtbetrag|gesamtsumme|endbetrag|rechnungsbetrag|gesamtpreis"
    "|totaal|totaalbedrag|factuurbedrag|suma|total incl vat|total including vat|total incl tax|total incl gst|total ttc"
    "|totaal incl btw|total due|total amount due|total payable|rechnungssumme",
    "net": "net|subtotal|sub total|excl vat|excl tax|excl gst|excl btw|before tax|netto|nettobetrag|nettosumme"
    "|zwischensumme|ht|sous total|neto|base imponible|subtotaal",
    "gross": "gross|brutto|bruttobetrag|bruttosumme|brut|bruto|ttc",
    "tax": "tax|taxes|vat|gst|sales tax|mwst|ust|umsatzsteuer|mehrwertsteuer|steuer|steuerbetrag|tva|iva|btw",
    "due": "due|payable|to pay|fällig|zu zahlen|zahlbar|zahlbetrag|à payer|a pagar|te betalen",
    "due date": "fälligkeitsdatum|fälligkeit|échéance|vencimiento|vervaldatum",
    "paid": "paid|bezahlt|payé|pagado|betaald|tendered",
    "cash": "cash|change|rounding|tip|bar|rückgeld|rundung|espèces|efectivo|cambio|contant|wisselgeld",
    "discount": "discount|discounts|rabatt|remise|descuento|korting",
    "delivery": "delivery|shipping|ship|versand|lieferung|livraison|envío|levering",
    "delivery date": "lieferdatum|leverdatum",
    "order": "order|po|purchase order|bestellung|commande|pedido",
    "order number": "bestellnummer|auftragsnummer|ordernummer",
    "balance": "balance|saldo|kontostand|solde",
    "opening": "opening|beginning|starting|start|from|previous|brought forward|b/f|alter|ancien|précédent|anterior"
    "|inicial|vorig",
    "closing": "closing|ending|end|to|until|new|carried forward|c/f|neuer|nouveau|final|nuevo|nieuw",
    "opening balance": "anfangssaldo|beginsaldo",
    "closing balance": "endsaldo|eindsaldo",
    "carried": "übertrag|à reporter|suma y sigue|transport|overgebracht",
    "debit": "debit|debits|withdrawal|withdrawals|paid out|money out|soll|belastung|cargo|cargos|debe|af",
    "credit": "credit|credits|deposit|deposits|paid in|money in|haben|gutschrift|abono|abonos|haber|bij",
    "quantity": "quantity|qty|units|menge|anzahl|quantité|qté|cantidad|aantal",
    "price": "price|unit price|unit cost|each|preis|einzelpreis|prix|prix unitaire|precio|precio unitario|prijs",
    "rate": "rate|percent|satz|taux|tarief",
    "description": "description|details|particulars|narrative|beschreibung|bezeichnung|buchungstext|verwendungszweck"
    "|libellé|désignation|concepto|descripción|omschrijving|item|items|product|article|artikel",
    "address": "address|adresse|anschrift|dirección|adres",
    "valuta date": "value date|valuta|wertstellung|date de valeur|fecha valor|valutadatum",
    "seller": "seller|vendor|supplier|merchant|issuer|store|shop|bank|sold by|verkäufer|lieferant|fournisseur|vendeur"
    "|proveedor|leverancier",
    "buyer": "buyer|customer|client|bill to|billed to|sold to|invoice to|kunde|käufer|cliente|klant",
    "buyer number": "kundennummer|kundennr|klantnummer",
    "holder": "holder|account holder|account name|kontoinhaber|titulaire|titular|rekeninghouder",
    "account": "account|acct|a/c|konto|compte|cuenta|rekening",
    "account number": "kontonummer|rekeningnummer",
    "line": "line|lines|row|rows|computed|calculated",
    "count": "count",
    "currency": "currency|währung|devise|moneda|divisa",
    "period": "period|zeitraum|période",
    "reference": "reference|ref|referenz|referencia|referentie",
    "minimum": "minimum|min|maximum|max|average|avg|available|limit|last|next|old|original|ytd|not",
    "amount": "amount|value|betrag|umsatz|montant|importe|bedrag",
    "number": "number|no|nr|num|nº|n°|id|idnr|#|nummer|numéro",
    "date": "date|dated|datum|fecha|buchungstag|buchungsdatum",
    "name": "name|nom|nombre|naam",
    "document": "invoice|tax invoice|receipt|bill|statement|document|issue|issued|transaction|credit note"
    "|rechnung|handelsrechnung|beleg|avoir|facture|factura|factuur",
    "document number": "invoice no|invoice nr|rechnungsnummer|rechnungsnr|belegnummer|factuurnummer",
    "document date": "rechnungsdatum|belegdatum|factuurdatum",
    "": "of|the|your|our|on|at|in|for|and|this|der|am|vom|von|de|du|la|le|d|del|van",
}
_LABELS = Labels({meaning: {"any": phrases} for meaning, phrases in _MEANINGS.items()})
_WORD = re.compile(r"[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_QUOTED = re.compile(r"""(?<!\w)["'“„‘«`]([^"'“”„‘’«»`]{1,60})["'”“’»`](?!\w)""")
_MOST_FURTHER_WORDS = 2

WEAK = frozenset({"amount", "number", "date", "name", "document", "period"})
"""What a name or a label may leave unsaid."""
KNOWN = frozenset(term for meaning in _MEANINGS for term in meaning.split())
SUMMING = frozenset({"total", "net", "gross", "carried", "opening", "closing"})
PARTIES = frozenset({"seller", "buyer", "holder"})


@lru_cache(maxsize=4096)
def terms(text: str) -> Terms:
    """The meanings of the words that are known in any of five languages, and the other words as they are."""
    found: set[str] = set()
    position = 0
    for label in _LABELS.find(text):
        found.update(_plain_words(text[position : label.start]), label.kind.split())
        position = label.end
    return frozenset(found.union(_plain_words(text[position:])))


def name_terms(*names: str) -> Terms:
    return frozenset().union(*(terms(_HUMP.sub(" ", name)) for name in names))


def quoted_labels(description: str) -> list[Terms]:
    """A schema names a label in its own words by quoting it: `Printed as "Police n°"`."""
    return [found for label in _QUOTED.findall(description) if (found := terms(label))]


def agree(wanted: Terms, label: Terms, is_date: bool) -> bool:
    """The label says all that the name does, and nothing that makes it another value's, as "due" does to a date."""
    if specific(wanted) == {"total"} and "gross" in label:
        label = label - {"gross"} | {"total"}
    if ("date" in label and not is_date and "date" not in wanted) or not wanted & label:
        return False
    if "number" in label and "number" not in wanted and not wanted & {"account", "reference", "order"}:
        return False
    is_an_amount = "tax" in label and "number" not in label
    if "number" in wanted and ("name" in label or "document" in wanted - label or is_an_amount):
        return False
    needed, said = specific(wanted), specific(label)
    if needed <= {"total"}:
        return said == needed
    return needed <= said and not (said - needed) & KNOWN and len(said - needed) <= _MOST_FURTHER_WORDS


def specific(all_terms: Terms) -> Terms:
    """A total of tax is the tax."""
    strong = all_terms - WEAK
    return strong - {"total"} or strong


def _plain_words(text: str) -> list[str]:
    words = (word for word in _WORD.findall(text) if not (word in currency_codes() or word == "RM"))
    return [f"~{skeleton(word).removesuffix('s')}" for word in words if len(word) > 1 or not word.isascii()]
