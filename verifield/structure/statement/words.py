"""The words of statements' tables and summaries. A phrase that is listed twice belongs to its first kind."""

from verifield.structure.labels import Labels

# fmt: off
COLUMNS = Labels({
    "other": {
        "en": "due date|payment due date|statement date|rate|exchange rate|points|units|quantity|qty|price|unit price|"
              "foreign amount|foreign currency|foreign spend|original amount|currency amount|"
              "amount in foreign currency|available balance|minimum payment|category|currency|ccy|branch|cashback|"
              "daily cash",
        "de": "kurs|fremdwährung|betrag in fremdwährung|währung|menge|preis|einzelpreis",
        "fr": "taux|cours|devise|montant en devise|quantité|prix", "es": "cambio|divisa|moneda|cantidad|precio",
        "nl": "koers|vreemde valuta|bedrag in vreemde valuta|aantal|prijs", "it": "quantità|prezzo|scadenza",
        "pt": "quantidade|preço|moeda",
    },
    "value_date": {
        "en": "value date|value dt|val date|interest date|effective date|eff date",
        "de": "wert|valuta|wertstellung|valutadatum", "fr": "valeur|date valeur|date de valeur",
        "es": "fecha valor|f valor|fecha de valor", "nl": "rentedatum|valutadatum", "it": "data valuta",
        "pt": "data valor",
    },
    "value": {"es": "valor"},
    "fee": {
        "en": "fee|fees|commission", "de": "gebühr|gebühren|entgelt", "fr": "frais", "es": "comisión|comisiones",
        "nl": "kosten", "it": "commissione|commissioni", "pt": "tarifa|comissão",
    },
    "posting_date": {
        "en": "post date|posting date|posted date|date posted|posted|post|posting|date of posting|process date|"
              "processed|date processed|date entered|received by us|booking date|entry date|date paid|date credited",
        "de": "buchung|buchungstag|buchungsdatum|bu tag|gebucht",
        "fr": "date comptable|date de comptabilisation|date d'inscription",
        "es": "fecha contable|f contable|fecha de cargo|liq",
        "nl": "geboekt op|boekdatum|boeking|datum boeking|verwerkt", "it": "data contabile|data registrazione",
        "pt": "data lançamento|data do lançamento",
    },
    "transaction_date": {
        "en": "transaction date|trans date|tran date|txn date|date of transaction|trans|sale date|purchase date",
        "de": "belegdatum|kaufdatum|umsatzdatum|umsatz vom",
        "fr": "date opération|date d'opération|date de transaction",
        "es": "fecha operación|f operación|fecha de operación|f oper|oper", "nl": "transactiedatum|datum transactie",
        "it": "data operazione", "pt": "data mov|data movimento|data do movimento|data da compra",
    },
    "date": {"en": "date|day", "de": "datum|tag", "es": "fecha|día", "it": "data"},
    "side": {
        "en": "dr/cr|cr/dr|d/c|c/d", "de": "s/h", "nl": "af/bij|bij/af",
    },
    "balance": {
        "en": "balance|balances|bal|running total|closing balance|ending balance", "de": "saldo|kontostand",
        "fr": "solde",
    },
    "debit": {
        "en": "debit|debits|dr|withdrawal|withdrawals|withdrawn|paid out|money out|out|payments|payment|charges|"
              "subtractions|subtracted|deducted|outgoing|outflow|spent|cheques|checks|purchases",
        "de": "soll|belastung|belastungen|lastschrift|ausgang|ausgänge|ausgaben|zu ihren lasten|abgang",
        "fr": "retrait|retraits|sorties|dépenses|argent sortant", "es": "cargo|cargos|debe|retiros|débitos|salidas",
        "nl": "af|debet|afschrijving|afschrijvingen|afgeschreven", "it": "dare|addebiti|uscite|addebito",
        "pt": "débito|saídas",
    },
    "credit": {
        "en": "credit|credits|cr|deposit|deposits|paid in|money in|receipts|additions|added|incoming|inflow|lodgements|"
              "received|payments and credits|payments in",
        "de": "haben|gutschrift|gutschriften|eingang|eingänge|einnahmen|zu ihren gunsten|zugang",
        "fr": "dépôt|dépôts|entrées|recettes|argent entrant", "es": "abono|abonos|haber|depósitos|ingresos|créditos",
        "nl": "bij|bijschrijving|bijschrijvingen|bijgeschreven", "it": "avere|accrediti|entrate|accredito",
        "pt": "crédito|entradas",
    },
    "amount": {
        "en": "amount|amt|transaction amount|payment amount|in/out|money in/out|gross|net", "de": "betrag|umsatz",
        "fr": "montant", "es": "importe|monto", "nl": "bedrag|mutatie", "it": "importo", "pt": "montante",
    },
    "reference": {
        "en": "reference|ref|check|cheque|chq|check no|check #|cheque no|number|serial|transaction id|instrument",
        "de": "referenz|beleg|pn", "fr": "référence|réf", "es": "referencia|folio", "nl": "kenmerk|referentie",
        "it": "riferimento", "pt": "documento",
    },
    "description": {
        "en": "description|descriptions|details|detail|particulars|narration|narrative|transaction|transactions|"
              "merchant|payee|remarks|activity|memo|counterparty|payment type|payment details|type",
        "de": "vorgang|buchungstext|verwendungszweck|text|erläuterung|beschreibung|empfänger|umsatzart|informationen",
        "fr": "libellé|opération|opérations|nature|détail|détails|désignation",
        "es": "concepto|descripción|detalle|movimiento|movimientos|comercio",
        "nl": "omschrijving|naam|tegenrekening|mededelingen",
        "it": "descrizione|causale|operazione|operazioni|dettagli|movimenti",
        "pt": "descrição|descritivo|histórico|lançamento|lançamentos|movimento|estabelecimento",
    },
})

SECTIONS = Labels({
    "unrelated": {"en": "credit card|debit card|credit union|credit limit|direct debit|minimum payments"},
    "daily": {
        "en": "daily balance|daily balances|daily ending balance|daily ending balances|daily ledger balance|"
              "daily ledger balances|daily balance summary|daily balance detail|balance summary by date|"
              "balance by date|end of day balances|daily account balance|balance activity",
        "de": "tagessalden", "fr": "soldes quotidiens|soldes journaliers", "es": "saldos diarios", "nl": "dagsaldi",
    },
    "aside": {
        "en": "pending|upcoming|scheduled|uncleared|on hold|reverted|declined|returned unpaid|check images|"
              "interest charge calculation|promotional|instalment plan|installment plan|instalment plans|"
              "installment plans|rewards summary|year to date",
        "de": "vorgemerkte|vormerkungen", "fr": "à venir|en attente", "es": "pendientes|retenciones",
        "nl": "reserveringen|gereserveerd", "it": "non contabilizzati", "pt": "lançamentos futuros|agendados",
    },
    "credit": {
        "en": "deposits|credits|additions|money in|paid in|refunds|incoming|receipts|other credits|"
              "deposits and credits|deposits and additions|deposits and other credits|deposits and other additions|"
              "electronic deposits|payments and credits|payments and other credits|payments credits and adjustments|"
              "payments received|payments in",
        "de": "gutschriften|eingänge|zahlungseingänge|einzahlungen|einnahmen",
        "fr": "dépôts|virements reçus|remises de chèques|entrées", "es": "abonos|ingresos|depósitos|créditos",
        "nl": "bijschrijvingen|stortingen|ontvangsten", "it": "accrediti|entrate", "pt": "entradas",
    },
    "charges": {
        "en": "fees|fees charged|service fees|service charges|interest charged|interest charges|finance charges|"
              "fees and charges|service charges and fees",
        "de": "entgelte|gebühren", "fr": "frais|cotisations", "es": "comisiones", "nl": "kosten",
    },
    "debit": {
        "en": "withdrawals|debits|subtractions|deductions|money out|paid out|outgoing|purchases|checks|cheques|charges|"
              "checks paid|cheques paid|cash advances|new charges|other debits|other withdrawals|direct debits|"
              "electronic withdrawals|withdrawals and other debits|purchases and adjustments|standard purchases|"
              "payments out|card purchases",
        "de": "belastungen|lastschriften|ausgänge|zahlungsausgänge|auszahlungen|ausgaben",
        "fr": "retraits|achats|prélèvements|virements émis|chèques émis|paiements par carte|sorties",
        "es": "cargos|retiros|compras|gastos|débitos", "nl": "afschrijvingen|opnames|uitgaven", "it": "addebiti|uscite",
        "pt": "saídas",
    },
    "payments": {
        "en": "payments|electronic payments", "de": "zahlungen", "fr": "paiements", "es": "pagos", "nl": "betalingen",
        "it": "pagamenti", "pt": "pagamentos",
    },
    "mixed": {
        "en": "transactions|account activity|transaction history|transaction details|transaction detail",
        "de": "umsätze|buchungen", "fr": "opérations", "es": "movimientos", "nl": "mutaties|transacties",
        "it": "movimenti", "pt": "movimentos|lançamentos",
    },
})

FIGURES = Labels({
    "unrelated": {
        "en": "average|avg|available|minimum|lowest|highest|ytd|year to date|this year|points|rewards|reward|cashback|"
              "cash back|miles|limit|credit line|access line|rate|subject to|past due|estimated|overdraft|earned|"
              "last year|promotional|deferred|interest saving",
        "de": "verfügbar|verfügbarer|durchschnitt|kreditrahmen|verfügungsrahmen|dispositionskredit|punkte",
        "fr": "moyen|disponible|plafond|autorisé|taux|limite", "es": "medio|promedio|mínimo|puntos|retenido",
        "nl": "gemiddeld|beschikbaar|limiet|bestedingsruimte", "it": "disponibile|giacenza|fido",
        "pt": "disponível|bloqueado",
    },
    "opening": {
        "en": "opening balance|beginning balance|previous balance|starting balance|start balance|prior balance|"
              "opening bal|opening account balance|opening ledger balance|previous statement balance|old balance|"
              "last statement balance|balance last statement|balance from previous statement|initial balance|"
              "balance from last statement|balance at start|balance at beginning|balance at the start|last balance|"
              "previous closing balance|previous new balance|previous account balance|last month's balance|"
              "previous ending balance|balance at the beginning|statement opening balance|balance previous statement",
        "de": "alter kontostand|alter saldo|anfangssaldo|anfangsbestand|saldovortrag|saldo vormonat|vorsaldo|"
              "eröffnungssaldo|saldo alt|kontostand alt|saldo letzte abrechnung|saldo der letzten abrechnung|"
              "vorheriger saldo|dein alter kontostand|anfangskontostand|startsaldo",
        "fr": "ancien solde|solde précédent|solde initial|solde d'ouverture|solde de départ|solde antérieur|"
              "solde de début|solde en début|solde au début",
        "es": "saldo inicial|saldo anterior|saldo de apertura|saldo al inicio|saldo previo",
        "nl": "beginsaldo|vorig saldo|oud saldo|openingssaldo|vorig openstaand saldo|startsaldo",
        "it": "saldo iniziale|saldo precedente|saldo contabile iniziale",
        "pt": "fatura anterior|saldo da fatura anterior",
    },
    "closing": {
        "en": "closing balance|ending balance|new balance|end balance|final balance|closing bal|new balance total|"
              "closing account balance|closing ledger balance|balance this statement|balance at end|balance at the end|"
              "total new balance|new account balance|statement closing balance|balance at close",
        "de": "neuer kontostand|neuer saldo|endsaldo|schlusssaldo|endbestand|saldo neu|kontostand neu|abschlusssaldo|"
              "endkontostand",
        "fr": "nouveau solde|solde final|solde de clôture|solde de fermeture|solde de fin|solde en fin|solde à la fin",
        "es": "saldo final|nuevo saldo|saldo al corte|saldo de cierre|saldo al cierre",
        "nl": "eindsaldo|nieuw saldo|slotsaldo|nieuw openstaand saldo",
        "it": "saldo finale|saldo contabile finale|nuovo saldo", "pt": "novo saldo",
    },
    "brought": {
        "en": "brought forward|balance brought forward|balance forward|balance b/f|b/f balance|b/f|b/fwd|bal b/f|"
              "balance b/fwd|forward balance|balance from previous page",
        "fr": "solde reporté", "nl": "overgebracht saldo",
    },
    "carried": {
        "en": "carried forward|balance carried forward|balance c/f|c/f balance|c/f|c/fwd|bal c/f|balance c/fwd",
    },
    "overleaf": {
        "de": "übertrag|zwischensaldo|saldoübertrag", "fr": "report|à reporter|solde à reporter|solde intermédiaire",
        "es": "suma anterior|suma y sigue", "nl": "transport|tussensaldo|over te brengen", "it": "riporto",
    },
    "credits": {
        "en": "total credits|total credit|total deposits|total deposit|total paid in|total money in|total incoming|"
              "total receipts|total additions|total in|total payments in|total amount credited|total credit amount",
        "de": "summe gutschriften|summe der gutschriften|summe haben|summe eingänge|total gutschriften|"
              "gesamtumsatz haben|summe zahlungseingänge",
        "fr": "total des crédits|total des dépôts|total des entrées|total dépôts",
        "es": "total abonos|total ingresos|total haber|total de abonos|total depósitos",
        "nl": "totaal bijgeschreven|totaal bij|totaal bijschrijvingen|totaal ontvangen",
        "it": "totale entrate|totale accrediti|totale avere",
        "pt": "total de entradas|total de créditos|total créditos",
    },
    "debits": {
        "en": "total debits|total debit|total withdrawals|total withdrawal|total paid out|total money out|total out|"
              "total outgoing|total outgoings|total subtractions|total payments out|total amount debited|"
              "total debit amount",
        "de": "summe belastungen|summe der belastungen|summe soll|summe ausgänge|total belastungen|gesamtumsatz soll|"
              "summe zahlungsausgänge",
        "fr": "total des débits|total des retraits|total des sorties|total retraits",
        "es": "total cargos|total gastos|total debe|total de cargos|total retiros",
        "nl": "totaal afgeschreven|totaal af|totaal afschrijvingen|totaal uitgaven",
        "it": "totale uscite|totale addebiti|totale dare", "pt": "total de saídas|total de débitos|total débitos",
    },
    "owed": {
        "en": "statement balance|current balance|total balance|outstanding balance|total outstanding|total amount due|"
              "total due|amount due|balance due|total dues|total payment due|total account balance",
        "de": "rechnungsbetrag|abrechnungsbetrag|aktueller saldo|aktueller kontostand", "fr": "solde actuel|montant dû",
        "es": "saldo actual|total a pagar|saldo deudor total", "nl": "huidig saldo|te betalen", "it": "saldo attuale",
        "pt": "saldo atual|total desta fatura|total da fatura",
    },
    "balance": {
        "en": "balance|account balance|ledger balance", "de": "kontostand|saldo", "fr": "solde",
        "it": "saldo contabile", "pt": "saldo do dia|saldo contabilístico",
    },
    "total": {
        "en": "total|totals|subtotal|grand total|turnover", "de": "summe|zwischensumme|gesamtumsatz|umsatztotal|gesamt",
        "fr": "totaux|sous-total", "es": "totales|suma", "nl": "totaal|subtotaal", "it": "totale", "pt": "totais",
    },
})

BALANCE_SIDES = Labels({
    "debit": {
        "en": "overdrawn", "de": "soll|zu ihren lasten", "fr": "débiteur|en notre faveur",
        "es": "deudor|a nuestro favor", "nl": "debet|tekort", "it": "a vostro debito|a debito", "pt": "devedor",
    },
    "credit": {
        "en": "in credit", "de": "haben|guthaben|zu ihren gunsten", "fr": "créditeur|en votre faveur",
        "es": "acreedor|a su favor", "nl": "tegoed", "it": "a vostro credito|a credito", "pt": "credor",
    },
})

OWING = Labels({
    "owing": {"en": "due|dues|outstanding", "de": "rechnungsbetrag", "fr": "dû", "es": "a pagar", "nl": "te betalen"},
})

FILLERS = Labels({
    "filler": {
        "en": "your|the|on|at|as|of|in|for|from|to|this|statement|period|page|sheet|account|is|was|previous|next|end",
        "de": "ihr|am|vom|per|zum|auf|von|blatt|seite|auszug|nr|um|uhr", "fr": "votre|au|le|du|en|de|la|période",
        "es": "su|a|al|el|del|fecha", "nl": "uw|op|per|van|blad|naar", "it": "il|alla|data", "pt": "em|do|da",
    },
})

WORDING = Labels({
    "settles": {
        "en": "thank you|thankyou|payment received|autopay|auto pay|automatic payment|direct debit payment",
        "de": "ausgleich|zahlungseingang|ihre zahlung", "fr": "paiement reçu|merci|votre paiement|votre règlement",
        "es": "su pago|pago recibido|gracias", "nl": "betaling ontvangen|geïncasseerd",
        "pt": "pagamento recebido|pagamento efetuado",
    },
    "credit": {
        "en": "salary|payroll|deposit|refund|interest earned|credit interest|transfer from|dividend|received",
        "de": "gehalt|lohn|gutschrift|erstattung|einzahlung|bareinzahlung",
        "fr": "salaire|remboursement|reçu|remise|dépôt|versement", "es": "nómina|abono|devolución|ingreso",
        "nl": "salaris|storting|terugbetaling|ontvangen", "it": "stipendio|accredito|versamento|rimborso",
        "pt": "salário|ordenado|recebido|recebida|estorno",
    },
    "debit": {
        "en": "purchase|withdrawal|fee|direct debit|pos|service charge|interest charge|transfer to|card payment",
        "de": "lastschrift|kartenzahlung|dauerauftrag|bargeldauszahlung|entgelt|gebühr",
        "fr": "prélèvement|prlv|retrait|achat|cotisation|frais", "es": "compra|recibo|retirada|comisión|reintegro",
        "nl": "betaalautomaat|incasso|geldopname|geldautomaat|kosten", "it": "addebito|prelievo|commissioni|canone",
        "pt": "levantamento|saque|tarifa",
    },
})

DETAILS = Labels({
    "unrelated": {
        "en": "customer number|routing number|phone number|to account|from account|beneficiary account|"
              "linked account|reference account|membership number|rewards account|interest period|next statement date|"
              "previous statement date|last statement date|next closing date|account type|account summary",
        "de": "referenzkonto|abrechnungskonto|gegenkonto|belastungskonto", "nl": "tegenrekening",
    },
    "number": {
        "en": "account number|account no|account #|acct no|acct #|acct number|a/c no|a/c number|account nr|acc no|"
              "account num|account id|account ending|account ending in|account number ending in|a/c #",
        "de": "kontonummer|konto nr|kto nr",
        "fr": "numéro de compte|n° de compte|compte n°|no de compte|compte no|numéro du compte|folio",
        "es": "número de cuenta|nº de cuenta|no de cuenta|n° de cuenta|cuenta nº|núm de cuenta|nº cuenta",
        "nl": "rekeningnummer|rekeningnr", "it": "numero conto|conto n|numero di conto|conto corrente n|n conto|c/c n",
        "ms": "nombor akaun|no akaun", "pt": "número da conta|número de conta|conta nº|nº da conta|nº de conta",
    },
    "iban": {"en": "iban"},
    "card": {
        "en": "card number|card no|card #|card ending|card ending in|ending in|card account number",
        "de": "kartennummer|karten nr|kreditkartennummer", "fr": "numéro de carte|carte n°|n° de carte",
        "es": "número de tarjeta|nº de tarjeta|tarjeta nº", "nl": "kaartnummer|cardnummer|creditcardnummer",
        "it": "numero carta|carta n", "pt": "número do cartão|cartão nº",
    },
    "holder": {
        "en": "account holder|account name|customer name|cardholder|cardholder name|prepared for|card member|"
              "account holder name|name of account holder|account title|client name",
        "de": "kontoinhaber|kontoinhaberin|karteninhaber", "fr": "titulaire|titulaire du compte",
        "es": "titular|titulares", "nl": "rekeninghouder|ten name van|t.n.v.|kaarthouder",
        "it": "intestatario|intestato a",
    },
    "account": {
        "en": "account|acct|a/c|checking|savings|chequing|current|money market", "de": "konto|girokonto|privatkonto",
        "fr": "compte|compte courant|compte chèques|livret", "es": "cuenta|cuenta corriente",
        "nl": "rekening|betaalrekening|spaarrekening", "it": "conto|conto corrente",
        "pt": "conta|conta corrente|conta à ordem",
    },
    "period": {
        "en": "period|billing cycle|statement cycle|opening/closing date|statement from|statement dates",
        "de": "zeitraum|abrechnungszeitraum|auszugszeitraum", "fr": "période", "es": "periodo",
    },
    "issued": {
        "en": "statement date|closing date|date of statement|statement closing date|statement ending|period ending|"
              "as at|as of|issue date|date issued|issued on|billing date|statement period ending",
        "de": "auszugsdatum|erstellt am|abrechnungsdatum|kontoauszug vom|auszug vom|erstellungsdatum",
        "fr": "date du relevé|arrêté au|date d'arrêté|relevé au|relevé du",
        "es": "fecha de emisión|fecha de corte|fecha del extracto|fecha extracto",
        "nl": "datum afschrift|afschriftdatum", "it": "estratto conto al|data estratto conto",
        "pt": "data de emissão|data do extrato",
    },
    "currency": {
        "en": "currency", "de": "währung|kontowährung", "fr": "devise|monnaie du compte", "es": "divisa|moneda",
        "nl": "valuta|munteenheid", "pt": "moeda",
    },
})

SIGNS_OF_TYPE = Labels({
    "card": {
        "en": "credit card statement|card statement|minimum payment|minimum amount due|minimum due|payment due date|"
              "minimum repayment|credit card account|cash advance limit|credit limit|available credit",
        "de": "kreditkartenabrechnung|kartenabrechnung|mindestbetrag|kartenlimit",
        "fr": "relevé de carte|paiement minimum|limite de crédit",
        "es": "extracto de tarjeta|pago mínimo|límite de crédito",
        "nl": "creditcardoverzicht|creditcardafschrift|bestedingslimiet|minimaal te betalen",
        "it": "estratto conto carta|pagamento minimo|limite di utilizzo", "pt": "fatura do cartão",
    },
    "title": {
        "en": "bank statement|account statement|statement of account|statement of accounts|statement period|"
              "consolidated statement|your statement|account summary|statement date|transaction history|"
              "account activity|checking|savings account|current account|sort code",
        "de": "kontoauszug|kontoauszüge|umsatzübersicht|girokonto",
        "fr": "relevé de compte|relevé bancaire|extrait de compte|relevé de comptes", "es": "extracto|estado de cuenta",
        "nl": "rekeningafschrift|afschrift|rekeningoverzicht|rekeninguittreksel",
        "it": "estratto conto|lista movimenti", "pt": "extrato",
    },
})
# fmt: on
