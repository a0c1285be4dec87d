"""Words that hint at layout, in English, German, French, Spanish and Dutch. Geometry decides wherever it can."""

import re


def _any_of(whole: str, endings: str = "") -> re.Pattern[str]:
    """Matches whole words, and words that end in one of `endings`, as German and Dutch compounds do."""
    compounds = rf"|(?:{'|'.join(endings.split())})(?!\w)" if endings else ""
    return re.compile(rf"(?<!\w)(?:{'|'.join(whole.split())})(?!\w){compounds}", re.IGNORECASE)


TOTAL = _any_of(
    "totals? totale? subtotal balance tax vat gst due mwst ust netto brutto übertrag solde tva iva btw",
    "summe saldo betrag totaal",
)
"""Labels of the rows that sum a table up."""

LABEL = _any_of(
    r"no nr n° nº # number id date period account invoice order reference ref code iban bic swift amount total"
    r" subtotal balance due tax vat gst rate limit phone tel fax cash change konto rechnung numéro compte facture"
    r" solde montant période número fecha cuenta factura importe periodo rekening factuur",
    "nummer datum zeitraum betrag saldo summe bedrag totaal periode",
)
"""Words with which labels end."""

DESCRIPTION = _any_of(
    "description details particulars narrative transactions? items? products? merchant payee artikel buchungstext"
    " verwendungszweck vorgang libellé désignation opération concepto descripción",
    "beschreibung bezeichnung omschrijving",
)
"""Headings of the column that says what a transaction or a line item is."""

CARRIED = _any_of("forward b/f c/f übertrag report reporter suma anterior transport overgebracht")
"""Rows that carry a balance over a page break."""

CONTINUED = _any_of("continued cont'd cont fortsetzung suite continuación vervolg")

CAPTION = re.compile(
    r"(?:table|tabelle|tableau|tabla|cuadro|tabel|figure|fig\.|exhibit|chart|abbildung) ?[A-Z]{0,2}[-.]?\d",
    re.IGNORECASE,
)
FOOTNOTE = re.compile(r"(?:sources?|notes?|quelle|fuente|bron) ?[:.]", re.IGNORECASE)
