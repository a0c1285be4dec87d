"""The label words of invoices and receipts. A label's meaning is put together from its words in `roles.py`."""

import re

from verifield.structure.labels import Labels

AMOUNTS = Labels(
    {
        "aside": {
            "en": "qty|quantity|item count|total items|total item|total item s|no of items|items sold|saving|savings"
            "|saved|points|point|weight|limit|capital|exchange rate|card balance|hours|unit price|if paid|per month"
            "|if paying|if not paid|if unpaid|if you pay|billed to date|invoiced to date|contract total|contract value"
            "|deposit requested|deposit required|deposit due",
            "de": "menge|anzahl|gewicht|skonto|punkte|stammkapital|kurs|umrechnungskurs|ersparnis|gespart|einzelpreis"
            "|bruttopreis|nettopreis|bei zahlung",
            "fr": "quantité|poids|escompte|taux de change|indemnité|économie|économies|prix unitaire",
            "es": "cantidad|peso|ahorro|puntos|tipo de cambio",
            "nl": "aantal|korting bij|bespaard|punten|koers|voordeel",
        },
        "carried": {
            "en": "carried forward|brought forward|carried over|carry over|page total",
            "de": "übertrag|seitensumme",
            "fr": "à reporter|report",
            "es": "suma y sigue|suma anterior",
            "nl": "transporteren|overgebracht",
        },
        "previous": {
            "en": "previous balance|prior balance|balance forward|past due|overdue|arrears|previous dues"
            "|unpaid invoice|unpaid invoices|outstanding invoices",
            "de": "ausstehende forderung|offene forderung|saldovortrag|alter saldo|rückstand",
            "fr": "solde précédent|solde antérieur|ancien solde|arriéré",
            "es": "saldo anterior|deuda anterior",
            "nl": "vorig saldo|achterstand",
        },
        "rounded": {
            "en": "rounded|after rounding|after adj|after adjustment|with rounding",
            "de": "gerundet",
            "fr": "arrondie",
            "es": "redondeado",
            "nl": "afgerond",
        },
        "unrounded": {"en": "before rounding|before adj|before adjustment", "de": "vor rundung"},
        "rounding": {
            "en": "rounding|round|round off|rounded off|rnd|rndg|rounding adj|rounding adjustment|round adj|adj",
            "de": "rundung|rundungsbetrag|rundungsdifferenz",
            "fr": "arrondi",
            "es": "redondeo",
            "nl": "afronding|afrondingsverschil",
        },
        "change": {
            "en": "change|change due|cash change|cash back|your change",
            "de": "rückgeld|wechselgeld|zurück|retourgeld",
            "fr": "rendu|monnaie|monnaie rendue|à rendre",
            "es": "cambio|vuelto|devolución|a devolver",
            "nl": "wisselgeld|terug|retour",
            "ms": "baki",
        },
        "subtotal": {
            "en": "subtotal|sub ttl|sub tot|goods total|items total|item total|line total|lines total|merchandise",
            "de": "zwischensumme|positionssumme|summe positionen|summe der positionen|warenwert",
            "fr": "sous total|total brut|total des lignes",
            "es": "suma parcial|importe bruto|total bruto",
            "nl": "subtotaal",
        },
        "grand": {
            "en": "grand total|invoice total|total invoice|invoice amount|invoice value|final total|bill total"
            "|bill amount|total bill|total for this invoice|total this invoice|current charges|new charges"
            "|credit total|total credit",
            "de": "rechnungsbetrag|rechnungssumme|endbetrag|endsumme|gesamtsumme|gutschriftsbetrag|gutschriftbetrag"
            "|rechnungsendbetrag|bruttosumme|bruttobetrag|gesamtbrutto|brutto",
            "fr": "total général|total facture|total de la facture|montant de la facture|ttc|toutes taxes comprises",
            "es": "total factura|total de la factura|total general",
            "nl": "factuurbedrag|factuurtotaal|eindtotaal|eindbedrag",
        },
        "due": {
            "en": "due|payable|to pay|to be paid|balance|outstanding|please pay|owing|remaining",
            "de": "zahlbetrag|zahlungsbetrag|zu zahlen|zu zahlender|zu bezahlen|restbetrag|offener betrag|fällig"
            "|fälliger|nachzahlung|überweisungsbetrag",
            "fr": "à payer|à régler|solde|reste dû|restant dû|montant dû|total dû",
            "es": "a pagar|pendiente|a abonar",
            "nl": "te betalen|te voldoen|openstaand|resterend",
        },
        "paid": {
            "en": "paid|pay|payment|payments|prepaid|prepayment|deposit|advance|tendered|tender|tend|received|cash"
            "|card|visa|master|mastercard|amex|american express|debit|credit card|maestro|paypal|cheque|voucher"
            "|collected|accepted|eftpos|credit|applied|applied balance",
            "de": "bezahlt|gezahlt|gegeben|geg|bar|anzahlung|anzahlungen|vorauszahlung|vorauszahlungen|zahlung"
            "|abschlagszahlung|abschlagszahlungen|karte|kartenzahlung|girocard|kreditkarte|barzahlung|gutschein",
            "fr": "payé|réglé|acompte|acomptes|espèces|carte|cb|versé|reçu|règlement|paiement|virement",
            "es": "pagado|entregado|entrega|efectivo|tarjeta|anticipo|a cuenta|pago",
            "nl": "betaald|aanbetaling|vooruitbetaald|contant|pin|pinnen|voldaan|ontvangen|ideal|betaling",
            "ms": "tunai|bayar",
        },
        "discount": {
            "en": "discount|discounts|disc|rebate|coupon|promo|promotion|allowance|allowances",
            "de": "rabatt|rabatte|nachlass",
            "fr": "remise|remises|rabais|ristourne|réduction",
            "es": "descuento|descuentos|dto",
            "nl": "korting",
        },
        # Like a discount, but taken off a total it only lessens what is due.
        "deduction": {"en": "credits|withholding", "de": "abschlag|abschläge|abzug", "es": "retención|irpf"},
        "charge": {
            "en": "shipping|freight|delivery|postage|handling|carriage|service charge|service chg|service chrg"
            "|serv charge|svc|svc chg|surcharge|fee|tip|gratuity|packing|packaging",
            "de": "versand|versandkosten|porto|fracht|frachtkosten|transportkosten|verpackung|zuschlag|zuschläge"
            "|trinkgeld|gebühr",
            "fr": "port|frais|livraison|pourboire|supplément",
            "es": "envío|portes|gastos|propina|recargo",
            "nl": "verzendkosten|verzending|bezorgkosten|vrachtkosten|toeslag|fooi",
        },
        "without": {
            "en": "excl|ex|exc|excluding|excluded|exclude|exclusive|before|without|pre",
            "de": "ohne|exkl|exklusive|vor",
            "fr": "hors",
            "es": "sin|antes de",
            "nl": "exclusief|zonder",
        },
        "with": {
            "en": "incl|inc|including|included|includes|include|inclusive|with|after",
            "de": "inkl|inklusive|einschl|einschließlich|mit",
            "fr": "incluse|inclus|comprise",
            "es": "con|incluido|incluidos",
            "nl": "inclusief|met",
        },
        "net": {
            "en": "taxable|untaxed|tax base|vatable",
            "de": "netto|nettobetrag|nettosumme|nettowert|gesamtnetto|nettogesamtbetrag|basisbetrag",
            "fr": "ht|htva",
            "es": "base imponible|base|neto",
            "nl": "grondslag|nettobedrag",
        },
        "tax": {
            "en": "tax|taxes|vat|gst|hst|pst|qst|sst|cgst|sgst|igst|cess|sales tax|service tax",
            "de": "mwst|ust|steuer|steuern|umsatzsteuer|mehrwertsteuer|steuerbetrag|steuersatz",
            "fr": "tva|taxe|tps|tvq",
            "es": "iva|igic|impuesto|impuestos|cuota",
            "nl": "btw|omzetbelasting",
        },
        "total": {
            "en": "total|totals|ttl|tot|totai",
            "de": "summe|gesamt|gesamtbetrag|gesamtpreis|insgesamt",
            "fr": "somme",
            "es": "suma",
            "nl": "totaal|totaalbedrag",
            "ms": "jumlah",
        },
        "amount": {
            "en": "amount|amt|sum|gross|value",
            "de": "betrag",
            "fr": "montant",
            "es": "importe",
            "nl": "bedrag",
        },
        "loosely_net": {"en": "net|nett"},
        "filler": {
            "en": "bill|sales|sale|of|the|your|in|on|at|for|to|now|order|invoice|purchase|less|plus|add|price|and|off",
            "de": "der|des|zzgl|zuzüglich|abzgl|abzüglich|auf|davon|enthaltene|erhaltene|bereits|noch",
            "fr": "de|du|la|dont|déjà|en|reste|sur",
            "es": "del|sobre",
            "nl": "van|over|waarvan|reeds|nog",
        },
    }
)

COLUMNS = Labels(
    {
        "discount": {
            "en": "discount|disc",
            "de": "rabatt|nachlass",
            "fr": "remise|rem",
            "es": "descuento|dto",
            "nl": "korting",
        },
        "tax": {
            "en": "tax|taxes|vat|gst|tax rate|vat rate|tax amount|vat amount",
            "de": "mwst|ust|steuersatz|steuer",
            "fr": "tva",
            "es": "iva",
            "nl": "btw",
        },
        "quantity": {
            "en": "qty|quantity|hours|hrs|units|nights",
            "de": "menge|anzahl|anz|stunden",
            "fr": "quantité|qté|heures",
            "es": "cantidad|cant|unidades|uds",
            "nl": "aantal|uren|hoeveelheid",
        },
        "price": {
            "en": "price|unit price|u price|s price|u p|rate|unit cost|each",
            "de": "preis|einzelpreis|stückpreis|nettopreis|e preis",
            "fr": "prix|prix unitaire|unitaire|pu",
            "es": "precio|precio unitario|pvp",
            "nl": "prijs|stukprijs|stuksprijs|eenheidsprijs|tarief",
        },
        "amount": {
            "en": "amount|amt|total|line total|total price|extended|ext price|subtotal|net",
            "de": "betrag|gesamt|gesamtpreis|gesamtbetrag|nettobetrag|nettowert|summe|g preis",
            "fr": "montant|prix total|prix ht",
            "es": "importe",
            "nl": "bedrag|totaal",
        },
        "description": {
            "en": "description|desc|item|items|product|products|service|services|particulars|details|article",
            "de": "beschreibung|bezeichnung|artikel|artikelbezeichnung|leistung|produkt",
            "fr": "désignation|libellé|produit|prestation",
            "es": "descripción|concepto|artículo|producto",
            "nl": "omschrijving|beschrijving",
        },
    }
)

HEADINGS = Labels(
    {
        "other": {
            "en": "invoice to|invoice address|invoice period|original invoice|related invoice|previous invoice"
            "|last invoice|against invoice|for invoice|to invoice|delivery date|order date|ship date|shipping date"
            "|date of supply|service date|printed date|print date|printed|expiry|expires|valid until|period"
            "|check in|check out|arrival|departure|delivered|shipped|ordered|order no|order number|customer no"
            "|customer number|account no|account number|po number|phone number|tel no|reg no|date of birth",
            "de": "lieferdatum|leistungsdatum|bestelldatum|auftragsdatum|lieferscheindatum|zeitraum|bestellung vom"
            "|auftrag vom|lieferung vom|leistungszeitraum|abrechnungszeitraum|rechnungszeitraum|zur rechnung"
            "|zu rechnung|kunden nr|bestell nr|auftrags nr|lieferschein nr|steuer nr|originalrechnung"
            "|ursprungsrechnung",
            "fr": "facture liée|facture d origine|sur facture|date de livraison|date de commande|commande du|période"
            "|n client|n de commande",
            "es": "factura rectificada|factura original|fecha de entrega|fecha de pedido|periodo|fecha de operación",
            "nl": "leverdatum|besteldatum|orderdatum|afleverdatum|op factuur",
        },
        "due": {
            "en": "due date|date due|due|due on|due by|pay by|payable by|payment due|payment due date"
            "|pay before|payable before|due before",
            "de": "fällig|fällig am|fälligkeit|fälligkeitsdatum|fälligkeitstag|zahlbar bis|zahlbar bis zum"
            "|zahlungsziel|netto bis|ohne abzug bis|ohne abschlag bis",
            "fr": "échéance|date d échéance|date limite de paiement|à payer avant le|à régler avant le",
            "es": "vencimiento|fecha de vencimiento|fecha vencimiento",
            "nl": "vervaldatum|vervaldag|uiterste betaaldatum|te betalen voor",
        },
        "paid": {"en": "payment date|date paid|paid on", "de": "bezahlt am", "fr": "payé le", "nl": "betaald op"},
        "invoiced": {
            "en": "invoice date|inv date|date of invoice",
            "de": "rechnungsdatum",
            "fr": "date de facture|date de la facture|date facture",
            "es": "fecha de factura|fecha factura|fecha de la factura",
            "nl": "factuurdatum",
        },
        "issued": {
            "en": "date of issue|issue date|date issued|issued|issued on"
            "|bill date|billing date|receipt date|document date|doc date|tax point|credit note date|credit date",
            "de": "belegdatum|ausstellungsdatum|gutschriftsdatum|gutschriftdatum",
            "fr": "date de facturation|date d émission|émise le|date de l avoir",
            "es": "fecha de emisión|fecha de expedición",
        },
        "date": {"en": "date|dated", "de": "datum", "es": "fecha", "ms": "tarikh"},
        "credit_number": {
            "en": "credit note no|credit note number|credit memo no|credit memo number|credit no",
            "de": "gutschriftsnummer|gutschriftnummer|gutschrift nr|gutschrifts nr",
            "fr": "n d avoir|numéro d avoir|numéro de l avoir",
            "nl": "creditnotanummer|creditnummer",
        },
        "invoice_number": {
            "en": "invoice no|invoice number|invoice #|invoice nr|invoice num|invoice id|invoice ref|inv no|inv #"
            "|tax inv|inv number",
            "de": "rechnungsnummer|rechnungs nr|rechnung nr|rechnung nummer|rg nr|re nr|rech nr",
            "fr": "n de facture|no de facture|n facture|no facture|numéro de facture|numéro de la facture",
            "es": "número de factura|no de factura|n de factura|no factura|n factura|número factura|núm factura",
            "nl": "factuurnummer|factuur nr|faktuurnummer",
        },
        "document_number": {
            "en": "receipt no|receipt number|receipt #|rcpt no|bill no|bill number|bill #|doc no|document no|doc #"
            "|document number|slip no|check no|check #|chk|debit note no|debit note number",
            "de": "beleg nr|belegnummer|bon nr|bonnummer|quittungsnummer",
            "fr": "n de ticket|ticket n|ticket no|n de pièce",
            "es": "número de ticket|no de ticket|número de recibo",
            "nl": "documentnummer",
        },
        "credit_note": {
            "en": "credit note|credit memo|credit invoice",
            "de": "gutschrift|rechnungskorrektur|stornorechnung|korrekturrechnung",
            "fr": "avoir|facture d avoir|note de crédit",
            "es": "factura rectificativa|nota de crédito|factura de abono",
            "nl": "creditnota|creditfactuur",
        },
        "receipt": {
            "en": "receipt|sales receipt|official receipt|payment receipt|cash bill|cash sale|cash sales|guest check"
            "|your receipt|simplified invoice|simplified tax invoice",
            "de": "quittung|kassenbon|kassenbeleg|kassenzettel|kundenbeleg",
            "fr": "ticket de caisse|reçu",
            "es": "recibo|factura simplificada",
            "nl": "kassabon|kwitantie",
        },
        "invoice": {
            "en": "invoice|tax invoice|vat invoice|commercial invoice|retail invoice|sales invoice",
            "de": "rechnung",
            "fr": "facture",
            "es": "factura",
            "nl": "factuur|faktuur",
        },
        "not_a_bill": {
            "en": "quotation|quote|estimate|purchase order|order confirmation|delivery note|packing slip|pro forma"
            "|pro forma invoice|statement|remittance advice|payslip|reminder|opening balance|closing balance"
            "|beginning balance|ending balance",
            "de": "angebot|auftragsbestätigung|lieferschein|kontoauszug|mahnung|zahlungserinnerung|kostenvoranschlag"
            "|proformarechnung",
            "fr": "devis|bon de commande|bon de livraison|relevé de compte|facture pro forma",
            "es": "presupuesto|albarán|extracto|factura pro forma",
            "nl": "offerte|pakbon|orderbevestiging|rekeningafschrift|aanmaning|herinnering",
        },
        "number": {"en": "no|number|#|num", "de": "nr|nummer", "fr": "n|numéro", "es": "número"},
    }
)

ANOTHER_BILL = Labels(
    {
        "another": {
            "en": "next|last|previous|prior|original|related|replaces|replacing|corrects|cancels|supersedes",
            "de": "nächste|nächstes|letzte|letztes|vorherige|ursprüngliche|ursprüngliches|ersetzt|storniert",
            "fr": "prochaine|dernière|remplace|annule",
            "es": "próxima|última|sustituye|anula",
            "nl": "volgende|vorige|laatste|oorspronkelijke|vervangt",
        }
    }
)
"""Before the label of a number or a date, these make it another document's."""

BANKING = Labels(
    {
        "banking": {
            "en": "account|accounts|iban|swift|wire|wires",
            "de": "konto",
            "fr": "compte",
            "es": "cuenta",
            "nl": "rekening",
        }
    }
)

PARTIES = Labels(
    {
        "seller": {
            "en": "from|seller|supplier|vendor|sold by|issued by|bill from|billed by",
            "de": "verkäufer|lieferant|rechnungssteller",
            "fr": "vendeur|fournisseur|émetteur",
            "es": "vendedor|proveedor|emisor",
            "nl": "verkoper|leverancier",
        },
        "buyer": {
            "en": "to|bill to|billed to|invoice to|invoiced to|sold to|buyer|customer|client|billing address"
            "|bill to address|invoice address|customer name",
            "de": "käufer|käufer leistungsempfänger|kunde|rechnungsempfänger|rechnungsadresse|rechnungsanschrift",
            "fr": "acheteur|facturé à|facturer à|adresse de facturation",
            "es": "cliente|comprador|facturar a|datos del cliente",
            "nl": "klant|koper|factuuradres|factuur aan|aan",
        },
        "third_party": {
            "en": "ship to|deliver to|delivery address|shipping address",
            "de": "warenempfänger|lieferadresse|lieferanschrift|abweichender|steuerbevollmächtigter",
            "fr": "adresse de livraison|livré à",
            "es": "dirección de envío|dirección de entrega",
            "nl": "afleveradres|bezorgadres",
        },
        "name": {"en": "name|company", "de": "firma", "fr": "nom", "es": "nombre", "nl": "naam"},
        "address": {"en": "address", "de": "anschrift|adresse", "es": "dirección", "nl": "adres"},
        "tax_id": {
            "en": "vat no|vat number|vat id|vat reg no|vat reg|vat registration no|vat registration number|tax id"
            "|gst no|gst id|gst id no|gst reg|gst reg no|gst reg number|gst registration no|gstin|abn|ein",
            "de": "ust id|ust id nr|umsatzsteuer id|uid|uid nr",
            "fr": "tva|n tva|no tva|n de tva|tva intracommunautaire|n tva intracommunautaire",
            "es": "nif|cif",
            "nl": "btw nr|btw nummer|btw id",
        },
    }
)

TILL = Labels(
    {
        "till": {
            "en": "cashier|cash|change|till|register|counter|server|waiter|table|operator|tendered|come again"
            "|for shopping|terminal",
            "de": "kasse|kassierer|bediener|rückgeld|gegeben|bar|tisch|einkauf",
            "fr": "caisse|caissier|espèces|rendu|votre visite",
            "es": "caja|cajero|efectivo|cambio|mesa|su visita|su compra",
            "nl": "kassa|contant|wisselgeld|tot ziens|pinnen",
        }
    }
)
"""What a till prints, and an office doesn't."""

COMPOUND_TAX = re.compile(r"\b\w{3,}(?:steuer|belasting)\b", re.IGNORECASE)
COMPOUND_INVOICE = re.compile(r"\b\w{3,}(?<!be)(?<!ver)(?<!um)(?<!proforma)(?:rechnung|factuur)\b", re.IGNORECASE)
"""German and Dutch join words, so these count by their ending."""

AFTER = re.compile(
    r"\b(?:after|nach|après|después del?|na) (?:the |dem |le |l['’]|de )?"
    r"(?P<deadline>due date|fälligkeit|échéance|vencimiento|vervaldatum)?",
    re.IGNORECASE,
)
"""Before a date, or with its `deadline`, this marks what a late payer would owe."""

DATED = re.compile(r"\W*(?:vom|von|du|en date du|del?|de fecha|van|d\.d|of|dated|from)\W*", re.IGNORECASE)
"""What stands between a document's number and its date."""

LEGAL_FORM = re.compile(
    r"(?i:sdn\.? ?bhd|\b(?:ltd|limited|llc|llp|inc|corp|corporation|plc|gmbh|sarl|berhad|enterprise|trading)\b)\.?"
    r"(?: & Co\.?(?: KG)?)?|\b(?:S/B|AG|KG|UG|OHG|GbR|SAS|EURL|S\.?[AL]\.?U?|[BN]\.?V\.?|V\.?O\.?F\.?)(?!\w)"
    r"(?<!, NV)(?! \d{4,5}(?:-\d{4})?$)"  # Nevada and South Australia
)
NAME_FILLERS = re.compile(r"(?i)\([^)]*\)|\b(?:co|company|and|sons?|pte|pty|pvt|private|holdings?|group)\b")
"""What stands before a legal form, and names no company by itself."""
OWNED_BY = re.compile(r"(?i)\b(?:own(?:e[dr])?|operated|managed|run) by\b:?")
