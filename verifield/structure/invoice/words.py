"""The label words of invoices and receipts. A label's meaning is put together from its words in `roles.py`."""

import re

from verifield.structure.labels import Labels

AMOUNTS = Labels(
    {
        "aside": {
            "en": "qty|quantity|item count|total items|total item|total item s|no of items|items sold|points|point"
            "|weight|limit|capital|exchange rate|card balance|hours|unit price|if paid|per month|if paying|if not paid"
            "|if unpaid|if you pay|billed to date|invoiced to date|contract total|contract value|deposit requested"
            "|deposit required|deposit due|cash price",
            "de": "menge|anzahl|gewicht|skonto|punkte|stammkapital|kurs|umrechnungskurs|einzelpreis|bruttopreis"
            "|nettopreis|bei zahlung",
            "fr": "quantité|poids|escompte|taux de change|indemnité|prix unitaire",
            "es": "cantidad|peso|puntos|tipo de cambio",
            "nl": "aantal|korting bij|punten|koers",
            "it": "quantità|numero articoli|punti|prezzo unitario",
            "pt": "quantidade|qtd|pontos|preço unitário",
        },
        "saved": {
            "en": "saving|savings|saved",
            "de": "ersparnis|gespart",
            "fr": "économie|économies",
            "es": "ahorro",
            "nl": "bespaard|voordeel",
            "it": "risparmio",
            "pt": "poupança",
        },
        "surplus": {
            "en": "in credit|overpaid|overpayment|refund due|to be refunded|in your favour|in your favor",
            "de": "guthaben|erstattungsbetrag|überzahlung|zu ihren gunsten",
            "fr": "trop perçu|en votre faveur|solde en votre faveur",
            "es": "a su favor|saldo a favor|saldo a su favor",
            "nl": "tegoed|terug te ontvangen",
            "it": "a vostro credito|a tuo credito|a suo credito",
            "pt": "a seu favor",
        },
        "gift": {
            "en": "gift card|gift certificate|gift voucher|voucher|store credit|merchandise credit",
            "de": "gutschein|geschenkkarte|gutscheinkarte",
            "fr": "carte cadeau|bon d achat|titre restaurant|ticket restaurant",
            "es": "tarjeta regalo",
            "nl": "cadeaukaart|cadeaubon",
            "it": "carta regalo|buono regalo|buono pasto|buoni pasto",
            "pt": "cartão presente|cartão oferta",
        },
        "carried": {
            "en": "carried forward|brought forward|carried over|carry over|page total",
            "de": "übertrag|seitensumme",
            "fr": "à reporter|report",
            "es": "suma y sigue|suma anterior",
            "nl": "transporteren|overgebracht",
            "it": "riporto|a riportare",
            "pt": "a transportar",
        },
        "previous": {
            "en": "previous balance|prior balance|balance forward|past due|overdue|arrears|previous dues"
            "|unpaid invoice|unpaid invoices|outstanding invoices|balance on your last bill|balance from last bill"
            "|last bill|last month s bill",
            "de": "ausstehende forderung|offene forderung|saldovortrag|alter saldo|rückstand",
            "fr": "solde précédent|solde antérieur|ancien solde|arriéré",
            "es": "saldo anterior|deuda anterior",
            "nl": "vorig saldo|achterstand",
            "it": "saldo precedente|insoluto|insoluti",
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
            "it": "arrotondamento|arrotondamenti",
            "pt": "arredondamento",
        },
        "change": {
            "en": "change|change due|cash change|cash back|your change",
            "de": "rückgeld|wechselgeld|zurück|retourgeld",
            "fr": "rendu|monnaie|monnaie rendue|à rendre",
            "es": "cambio|vuelto|devolución|a devolver",
            "nl": "wisselgeld|terug|retour",
            "ms": "baki",
            "it": "resto",
            "pt": "troco",
        },
        "subtotal": {
            "en": "subtotal|sub ttl|sub tot|goods total|items total|item total|line total|lines total|merchandise",
            "de": "zwischensumme|positionssumme|summe positionen|summe der positionen|warenwert",
            "fr": "sous total|total brut|total des lignes",
            "es": "suma parcial|importe bruto|total bruto",
            "nl": "subtotaal",
            "it": "subtotale|totale parziale|totale merce",
            "pt": "total ilíquido|total dos produtos",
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
            "it": "totale fattura|totale documento|totale complessivo|totale bolletta|totale nota di credito"
            "|importo fattura",
            "pt": "total do documento|total documento|total da fatura|total da nota|total geral",
        },
        "due": {
            "en": "due|payable|to pay|to be paid|balance|outstanding|please pay|owing|remaining|next payment",
            "de": "zahlbetrag|zahlungsbetrag|zu zahlen|zu zahlender|zu bezahlen|restbetrag|offener betrag|fällig"
            "|fälliger|nachzahlung|überweisungsbetrag|offener saldo|restsaldo",
            "fr": "à payer|à régler|solde|reste dû|restant dû|montant dû|total dû",
            "es": "a pagar|pendiente|a abonar",
            "nl": "te betalen|te voldoen|openstaand|resterend",
            "it": "a pagare|da pagare|da versare|dovuto|a saldo",
            "pt": "em dívida",
        },
        "paid": {
            "en": "paid|pay|payment|payments|prepaid|prepayment|deposit|advance|tendered|tender|tend|received|cash"
            "|card|visa|master|mastercard|amex|american express|debit|credit card|maestro|paypal|cheque|collected"
            "|accepted|eftpos|credit|applied|applied balance",
            "de": "bezahlt|gezahlt|gegeben|geg|bar|anzahlung|anzahlungen|vorauszahlung|vorauszahlungen|zahlung"
            "|abschlagszahlung|abschlagszahlungen|karte|kartenzahlung|girocard|kreditkarte|barzahlung",
            "fr": "payé|réglé|acompte|acomptes|espèces|carte|cb|versé|reçu|règlement|paiement|virement",
            "es": "pagado|entregado|entrega|efectivo|tarjeta|anticipo|a cuenta|pago",
            "nl": "betaald|aanbetaling|vooruitbetaald|contant|pin|pinnen|voldaan|ontvangen|ideal|betaling",
            "ms": "tunai|bayar",
            "it": "pagato|pagamento|contante|contanti|acconto|acconti|bancomat|carta di credito|versato",
            "pt": "dinheiro|numerário|cartão|multibanco|adiantamento|pix",
        },
        "discount": {
            "en": "discount|discounts|disc|rebate|coupon|promo|promotion|allowance|allowances|promotional",
            "de": "rabatt|rabatte|nachlass",
            "fr": "remise|remises|rabais|ristourne|réduction",
            "es": "descuento|descuentos|dto",
            "nl": "korting",
            "it": "sconto|sconti|abbuono",
            "pt": "desconto|descontos",
        },
        # Like a discount, but taken off a total it only lessens what is due.
        "deduction": {
            "en": "credits|withholding",
            "de": "abschlag|abschläge|abzug",
            "es": "retención|irpf",
            "it": "ritenuta|ritenuta d acconto|ritenuta di acconto",
            "pt": "retenção|retenção na fonte",
        },
        "charge": {
            "en": "shipping|freight|delivery|postage|handling|carriage|service charge|service chg|service chrg"
            "|serv charge|svc|svc chg|surcharge|fee|tip|gratuity|packing|packaging",
            "de": "versand|versandkosten|porto|fracht|frachtkosten|transportkosten|verpackung|zuschlag|zuschläge"
            "|trinkgeld|gebühr",
            "fr": "port|frais|livraison|pourboire|supplément",
            "es": "envío|portes|gastos|propina|recargo",
            "nl": "verzendkosten|verzending|bezorgkosten|vrachtkosten|toeslag|fooi",
            "it": "spese|spedizione|trasporto|bollo|imposta di bollo|coperto|mancia",
            "pt": "frete|gorjeta|taxa de serviço",
        },
        "without": {
            "en": "excl|ex|exc|excluding|excluded|exclude|exclusive|before|without|pre",
            "de": "ohne|exkl|exklusive|vor",
            "fr": "hors",
            "es": "sin|antes de",
            "nl": "exclusief|zonder",
            "it": "senza|esclusa|escluso",
            "pt": "sem|s iva",
        },
        "with": {
            "en": "incl|inc|including|included|includes|include|inclusive|with|after",
            "de": "inkl|inklusive|einschl|einschließlich|mit",
            "fr": "incluse|inclus|comprise",
            "es": "con|incluido|incluidos",
            "nl": "inclusief|met",
            "it": "inclusa|incluso|compresa",
            "pt": "com",
        },
        "net": {
            "en": "taxable|untaxed|tax base|vatable",
            "de": "netto|nettobetrag|nettosumme|nettowert|gesamtnetto|nettogesamtbetrag|basisbetrag",
            "fr": "ht|htva",
            "es": "base imponible|base|neto",
            "nl": "grondslag|nettobedrag",
            "it": "imponibile",
            "pt": "incidência|base tributável",
        },
        "tax": {
            "en": "tax|taxes|vat|gst|hst|pst|qst|sst|cgst|sgst|igst|cess|sales tax|service tax",
            "de": "mwst|ust|steuer|steuern|umsatzsteuer|mehrwertsteuer|steuerbetrag|steuersatz",
            "fr": "tva|taxe|tps|tvq",
            "es": "iva|igic|impuesto|impuestos|cuota",
            "nl": "btw|omzetbelasting",
            "it": "imposta|imposte",
            "pt": "imposto|impostos",
        },
        "total": {
            "en": "total|totals|ttl|tot|totai|fuel sale",
            "de": "summe|gesamt|gesamtbetrag|gesamtpreis|insgesamt",
            "fr": "somme",
            "es": "suma",
            "nl": "totaal|totaalbedrag",
            "ms": "jumlah",
            "it": "totale",
        },
        "amount": {
            "en": "amount|amt|sum|gross|value",
            "de": "betrag",
            "fr": "montant",
            "es": "importe",
            "nl": "bedrag",
            "it": "importo",
            "pt": "valor|montante",
        },
        "loosely_net": {"en": "net|nett"},
        "filler": {
            "en": "bill|sales|sale|of|the|your|in|on|at|for|to|now|order|invoice|purchase|less|plus|add|price|and|off",
            "de": "der|des|zzgl|zuzüglich|abzgl|abzüglich|auf|davon|enthaltene|erhaltene|bereits|noch|ihr|geleistete",
            "fr": "de|du|la|dont|déjà|en|reste|sur",
            "es": "del|sobre",
            "nl": "van|over|waarvan|reeds|nog",
            "it": "di|di cui|della",
            "pt": "da|do",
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
            "it": "sconto",
            "pt": "desconto",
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
            "it": "quantità|q tà",
            "pt": "quantidade|qtd|qtde",
        },
        "price": {
            "en": "price|unit price|u price|s price|u p|rate|unit cost|each",
            "de": "preis|einzelpreis|stückpreis|nettopreis|e preis",
            "fr": "prix|prix unitaire|unitaire|pu",
            "es": "precio|precio unitario|pvp",
            "nl": "prijs|stukprijs|stuksprijs|eenheidsprijs|tarief",
            "it": "prezzo|prezzo unitario",
            "pt": "preço|preço unitário|valor unitário|valor unit",
        },
        "amount": {
            "en": "amount|amt|total|line total|total price|extended|ext price|subtotal|net",
            "de": "betrag|gesamt|gesamtpreis|gesamtbetrag|nettobetrag|nettowert|summe|g preis",
            "fr": "montant|prix total|prix ht",
            "es": "importe",
            "nl": "bedrag|totaal",
            "it": "importo|totale",
            "pt": "valor|valor total",
        },
        "description": {
            "en": "description|desc|item|items|product|products|service|services|particulars|details|article",
            "de": "beschreibung|bezeichnung|artikel|artikelbezeichnung|leistung|produkt",
            "fr": "désignation|libellé|produit|prestation",
            "es": "descripción|concepto|artículo|producto",
            "nl": "omschrijving|beschrijving",
            "it": "descrizione|articolo|prodotto",
            "pt": "descrição|designação|artigo|produto",
        },
    }
)

HEADINGS = Labels(
    {
        "other": {
            "en": "invoice to|invoice address|invoice period|original invoice|related invoice|previous invoice"
            "|last invoice|against invoice|for invoice|to invoice|delivery date|order date|ship date|shipping date"
            "|date of supply|service date|printed date|print date|printed|expiry|expires|valid until|period|check in"
            "|check out|arrival|departure|delivered|shipped|ordered|order no|order number|customer no|customer number"
            "|account no|account number|po number|phone number|tel no|reg no|date of birth|your invoice ref"
            "|your invoice reference|customer invoice ref|customers invoice ref|client invoice ref|buyer invoice ref"
            "|your document no|your document number|your doc no|customer document no|return date|return by"
            "|pick up date|travel date|start date|end date|entry date|warranty date|return before|member since"
            "|customer since",
            "de": "lieferdatum|leistungsdatum|bestelldatum|auftragsdatum|lieferscheindatum|zeitraum|bestellung vom"
            "|auftrag vom|lieferung vom|leistungszeitraum|abrechnungszeitraum|rechnungszeitraum|zur rechnung"
            "|zu rechnung|kunden nr|bestell nr|auftrags nr|lieferschein nr|steuer nr|originalrechnung"
            "|ursprungsrechnung|ihre beleg nr|ihre belegnummer|umtausch bis|kunde seit",
            "fr": "facture liée|facture d origine|sur facture|date de livraison|date de commande|commande du|période"
            "|n client|n de commande|retour avant le|échange avant le",
            "es": "factura rectificada|factura original|fecha de entrega|fecha de pedido|periodo|fecha de operación",
            "nl": "leverdatum|besteldatum|orderdatum|afleverdatum|op factuur",
            "it": "data ordine|data di consegna|data consegna|ordine n|ddt n|rif fattura|riferimento fattura"
            "|su fattura",
            "pt": "data de entrega|data da encomenda|data do pedido|referente à fatura",
        },
        "due": {
            "en": "due date|date due|due|due on|due by|pay by|payable by|payment due|payment due date|pay before"
            "|payable before|due before",
            "de": "fällig|fällig am|fälligkeit|fälligkeitsdatum|fälligkeitstag|zahlbar bis|zahlbar bis zum"
            "|zahlungsziel|netto bis|ohne abzug bis|ohne abschlag bis",
            "fr": "échéance|date d échéance|date limite de paiement|à payer avant le|à régler avant le",
            "es": "vencimiento|fecha de vencimiento|fecha vencimiento",
            "nl": "vervaldatum|vervaldag|uiterste betaaldatum|te betalen voor",
            "it": "scadenza|data scadenza|data di scadenza|entro il",
            "pt": "vencimento|data de vencimento|data vencimento|data limite de pagamento",
        },
        "paid": {
            "en": "payment date|date paid|paid on|date of purchase",
            "de": "bezahlt am",
            "fr": "payé le",
            "nl": "betaald op",
            "it": "pagato il|data pagamento|data di pagamento",
            "pt": "pago em|data de pagamento",
        },
        "invoiced": {
            "en": "invoice date|inv date|date of invoice",
            "de": "rechnungsdatum",
            "fr": "date de facture|date de la facture|date facture",
            "es": "fecha de factura|fecha factura|fecha de la factura",
            "nl": "factuurdatum",
            "it": "data fattura|data della fattura",
            "pt": "data da fatura",
        },
        "issued": {
            "en": "date of issue|issue date|date issued|issued|issued on|bill date|billing date|receipt date"
            "|document date|doc date|tax point|credit note date|credit date",
            "de": "belegdatum|ausstellungsdatum|gutschriftsdatum|gutschriftdatum",
            "fr": "date de facturation|date d émission|émise le|date de l avoir",
            "es": "fecha de emisión|fecha de expedición",
            "it": "data documento|data emissione|data di emissione|emessa il",
            "pt": "data de emissão|data emissão|data da emissão|emitida em",
        },
        "date": {"en": "date|dated", "de": "datum", "es": "fecha", "ms": "tarikh", "it": "data"},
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
            "it": "numero fattura|numero di fattura|nr fattura|n fattura",
            "pt": "número da fatura|n da fatura|no da fatura|no fatura|n fatura",
        },
        "document_number": {
            "en": "receipt no|receipt number|receipt #|rcpt no|bill no|bill number|bill #|doc no|document no|doc #"
            "|document number|slip no|check no|check #|chk|debit note no|debit note number|bill reference|bill ref",
            "de": "beleg nr|belegnummer|bon nr|bonnummer|quittungsnummer",
            "fr": "n de ticket|ticket n|ticket no|n de pièce",
            "es": "número de ticket|no de ticket|número de recibo",
            "nl": "documentnummer",
            "it": "numero documento|n documento|documento n",
            "pt": "número do documento|no documento",
        },
        "credit_note": {
            "en": "credit note|credit memo|credit invoice",
            "de": "gutschrift|rechnungskorrektur|stornorechnung|korrekturrechnung",
            "fr": "avoir|facture d avoir|note de crédit",
            "es": "factura rectificativa|nota de crédito|factura de abono",
            "nl": "creditnota|creditfactuur",
            "it": "nota di credito|nota di accredito",
        },
        "receipt": {
            "en": "receipt|sales receipt|official receipt|payment receipt|cash bill|cash sale|cash sales|guest check"
            "|your receipt|simplified invoice|simplified tax invoice",
            "de": "quittung|kassenbon|kassenbeleg|kassenzettel|kundenbeleg",
            "fr": "ticket de caisse|reçu",
            "es": "recibo|factura simplificada",
            "nl": "kassabon|kwitantie",
            "it": "scontrino|ricevuta|ricevuta fiscale|documento commerciale",
            "pt": "fatura simplificada|cupom fiscal",
        },
        "invoice": {
            "en": "invoice|tax invoice|vat invoice|commercial invoice|retail invoice|sales invoice",
            "de": "rechnung",
            "fr": "facture|facture d acompte|facture de solde|facture de situation",
            "es": "factura|factura electrónica|factura de venta|factura electrónica de venta",
            "nl": "factuur|faktuur",
            "it": "fattura|parcella|bolletta|fattura elettronica|fattura accompagnatoria",
            "pt": "fatura|fatura recibo|nota fiscal|nota fiscal eletrônica",
        },
        "utility": {"en": "energy bill|electricity bill|gas bill|water bill|phone bill|mobile bill|utility bill"},
        "not_a_bill": {
            "en": "quotation|quote|estimate|purchase order|order confirmation|delivery note|packing slip|pro forma"
            "|pro forma invoice|statement|remittance advice|payslip|reminder|opening balance|closing balance"
            "|beginning balance|ending balance",
            "de": "angebot|auftragsbestätigung|lieferschein|kontoauszug|mahnung|zahlungserinnerung|kostenvoranschlag"
            "|proformarechnung",
            "fr": "devis|bon de commande|bon de livraison|relevé de compte|facture pro forma",
            "es": "presupuesto|albarán|extracto|factura pro forma",
            "nl": "offerte|pakbon|orderbevestiging|rekeningafschrift|aanmaning|herinnering",
            "it": "preventivo|conferma d ordine|documento di trasporto|estratto conto|fattura pro forma|sollecito",
            "pt": "orçamento|guia de remessa|guia de transporte|extrato|fatura pro forma",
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
            "it": "prossima|precedente|originale|sostituisce|annulla",
            "pt": "substitui",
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
            "it": "conto",
            "pt": "conta",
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
            "it": "fornitore|cedente prestatore",
            "pt": "fornecedor|emitente",
        },
        "buyer": {
            "en": "to|bill to|billed to|invoice to|invoiced to|sold to|buyer|customer|client|billing address"
            "|bill to address|invoice address|customer name",
            "de": "käufer|käufer leistungsempfänger|kunde|rechnungsempfänger|rechnungsadresse|rechnungsanschrift",
            "fr": "acheteur|facturé à|facturer à|adresse de facturation",
            "es": "cliente|comprador|facturar a|datos del cliente",
            "nl": "klant|koper|factuuradres|factuur aan|aan",
            "it": "spett le|spettabile|cessionario committente",
            "pt": "adquirente",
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
            "it": "p iva|partita iva",
            "pt": "nipc|cnpj|contribuinte",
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
            "it": "cassa|contanti|contante|resto|tavolo|arrivederci",
            "pt": "caixa|troco|dinheiro|volte sempre",
        }
    }
)
"""What a till prints, and an office doesn't."""

OTHER_NUMBER = re.compile(r"(?:ABN|ACN|GST|VAT|EIN|TIN|UEN|UID|NIF|CIF|NIT|RFC|RUT|CNPJ|PO|TEL|FAX|PAGE) ")
"""After a title, these are labels, and no prefix of the document's number."""

AGE = re.compile(r"(?i)\b(?:30|60|90)\+? ?(?:days|tage|jours|días|dagen|giorni|dias)\b")
"""Several of these head the customer's whole debt, by its age."""

FOR_THE_TAX_OFFICE = re.compile(r"(?i)\bfor (?:gst|vat|tax)(?: reporting)? purposes?\b")
"""Heads the totals once more, in the seller's own currency."""

CARD_BALANCE = re.compile(r"(?i)\b(?:card|voucher|certificate)\b.*\bbal(?:ance)?\b(?! due)")
"""What is left on a gift card."""

HALVES_OF_A_TAX = re.compile(r"(?i)\b(?:[cs]|ut)gst\b")
"""India's two taxes have the same rate and amount, and neither repeats the other."""

COMPOUND_TAX = re.compile(r"\b\w{3,}(?:steuer|belasting)\b", re.IGNORECASE)
COMPOUND_INVOICE = re.compile(r"\b\w{3,}(?<!be)(?<!ver)(?<!um)(?<!proforma)(?:rechnung|factuur)\b", re.IGNORECASE)
"""German and Dutch join words, so these count by their ending."""

TIPS = Labels(
    {
        "tip": {"en": "tip|gratuity", "de": "trinkgeld", "fr": "pourboire", "es": "propina", "pt": "gorjeta"},
        "suggested": {
            "en": "suggested tip|suggested tips|suggested gratuity|suggested gratuities|suggested additional tip"
            "|tip guide|tip suggestions|gratuity guide|gratuity suggestions|gratuity examples|tip calculator",
            "de": "trinkgeldvorschlag",
            "fr": "pourboire suggéré|pourboires suggérés",
            "es": "propina sugerida",
        },
    }
)

AFTER = re.compile(
    r"\b(?:after|dopo il|após|nach|après|después del?|na) (?:the |dem |le |l['’]|de )?"
    r"(?P<deadline>due date|fälligkeit|échéance|vencimi?ento|vervaldatum)?",
    re.IGNORECASE,
)
"""Before a date, or with its `deadline`, this marks what a late payer would owe."""

DATED = re.compile(r"\W*(?:vom|von|du|en date du|del?|de fecha|van|d\.d|of|dated|from)\W*", re.IGNORECASE)
"""What stands between a document's number and its date."""

LEGAL_FORM = re.compile(
    r"(?i:sdn\.? ?bhd|\b(?:ltd|limited|llc|llp|inc|corp|corporation|plc|gmbh|sarl|berhad|enterprise|trading"
    r"|s\.?r\.?l|s\.p\.a|ltda|lda)\b)\.?"
    r"(?: & Co\.?(?: KG)?)?|\b(?:S/B|AG|KG|UG|OHG|GbR|SAS|EURL|S\.?[AL]\.?U?|[BN]\.?V\.?|V\.?O\.?F\.?)(?!\w)"
    r"(?<!, NV)(?! \d{4,5}(?:-\d{4})?$)"  # Nevada and South Australia
)
NAME_FILLERS = re.compile(r"(?i)\([^)]*\)|\b(?:co|company|and|sons?|pte|pty|pvt|private|holdings?|group)\b")
"""What stands before a legal form, and names no company by itself."""
OWNED_BY = re.compile(r"(?i)\b(?:own(?:e[dr])?|operated|managed|run) by\b:?")
