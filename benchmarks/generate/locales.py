"""What differs between countries: words, addresses, number forms and the payments that people make."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    title: str
    card_title: str
    holder: str
    account: str
    card: str
    period: str
    span: str
    currency: str
    page: str
    opening: str
    closing: str
    debits: str
    credits: str
    brought: str
    carried: str
    notice: str
    spending: tuple[str, ...]
    income: tuple[str, ...]
    details: tuple[str, ...]
    """Further lines of a description. `{ref}`, `{date}` and `{amount}` are filled in."""


@dataclass(frozen=True)
class Locale:
    tag: str
    words: Words
    currency: str
    full_date: str
    """A CLDR date pattern."""
    holder: str
    home: tuple[str, ...]
    branch: str
    account: str
    """Each `#` is a digit. A number that starts with a country's code is an IBAN, and gets its check digits."""
    group: str = ","
    decimal: str = "."
    lakhs: bool = False


# fmt: off
ENGLISH = Words(
    "Account Statement", "Credit Card Statement", "Account holder", "Account number", "Card number",
    "Statement period", "{} to {}", "Currency", "Page {} of {}", "Opening balance", "Closing balance",
    "Total debits", "Total credits", "Balance brought forward", "Balance carried forward",
    "Please check this statement and tell us of any error within 30 days.",
    spending=("Card purchase Sample Grocers", "Direct debit Example Energy", "ATM withdrawal High Street",
              "POS PURCHASE DEMO FUEL 0418", "Online payment Specimen Books", "Monthly service fee",
              "Placeholder Pharmacy #2210", "Transfer to savings", "Mock Mobile bill payment", "Sample Cafe & Bakery",
              "Example Insurance premium", "DEMO TRANSIT TICKET 7731"),
    income=("Salary Example Works", "Transfer from J. Sample", "Refund Specimen Books", "Deposit, thank you"),
    details=("Ref {ref}", "Card ending 4821 on {date}", "Includes a fee of {amount}", "Order {ref} online"),
)
GERMAN = Words(
    "Kontoauszug", "Kreditkartenabrechnung", "Kontoinhaber", "Kontonummer", "Kartennummer",
    "Zeitraum", "{} bis {}", "Währung", "Seite {} von {}", "Alter Kontostand", "Neuer Kontostand",
    "Summe Belastungen", "Summe Gutschriften", "Übertrag", "Übertrag",
    "Bitte prüfen Sie diesen Auszug und teilen Sie uns Einwendungen unverzüglich mit.",
    spending=("Kartenzahlung Mustermarkt", "Lastschrift Beispiel Energie", "Bargeldauszahlung Automat",
              "Dauerauftrag Miete", "Kontoführungsgebühr", "Überweisung Muster Bücher", "Bäckerei Beispiel 0418",
              "Muster Versicherung Beitrag"),
    income=("Gehalt Musterwerke GmbH", "Gutschrift E. Beispiel", "Erstattung Muster Bücher", "Bareinzahlung"),
    details=("Mandatsreferenz {ref}", "Karte 4821 vom {date}", "Darin Entgelt {amount}", "Rechnung Nr. {ref}"),
)
FRENCH = Words(
    "Relevé de compte", "Relevé de carte", "Titulaire", "Numéro de compte", "Numéro de carte",
    "Période", "du {} au {}", "Devise", "Page {} sur {}", "Ancien solde", "Nouveau solde",
    "Total des débits", "Total des crédits", "Report", "Solde à reporter",
    "Veuillez vérifier ce relevé et nous signaler toute erreur dans les meilleurs délais.",
    spending=("Carte Épicerie Exemple", "Prélèvement Énergie Modèle", "Retrait distributeur", "Virement loyer",
              "Cotisation carte", "CB Librairie Spécimen", "Boulangerie Exemple 0418", "Chèque 5520731"),
    income=("Salaire Ateliers Exemple", "Virement reçu J. Modèle", "Remboursement santé", "Remise de chèque"),
    details=("Réf. {ref}", "Carte 4821 du {date}", "Dont frais {amount}", "Facture {ref}"),
)
SPANISH = Words(
    "Extracto de cuenta", "Extracto de tarjeta", "Titular", "Número de cuenta", "Número de tarjeta",
    "Periodo", "del {} al {}", "Divisa", "Página {} de {}", "Saldo inicial", "Saldo final",
    "Total cargos", "Total abonos", "Suma anterior", "Suma y sigue",
    "Revise este extracto y comuníquenos cualquier error en un plazo de 30 días.",
    spending=("Compra Mercado Ejemplo", "Recibo Energía Modelo", "Retirada en cajero", "Transferencia alquiler",
              "Comisión de mantenimiento", "Librería Muestra", "Panadería Ejemplo 0418", "Seguro del hogar"),
    income=("Nómina Talleres Ejemplo", "Transferencia de J. Muestra", "Devolución de compra", "Ingreso en efectivo"),
    details=("Ref. {ref}", "Tarjeta 4821 el {date}", "Incluye comisión de {amount}", "Factura {ref}"),
)
DUTCH = Words(
    "Rekeningafschrift", "Creditcardoverzicht", "Rekeninghouder", "Rekeningnummer", "Kaartnummer",
    "Periode", "{} t/m {}", "Valuta", "Pagina {} van {}", "Beginsaldo", "Eindsaldo",
    "Totaal afgeschreven", "Totaal bijgeschreven", "Transport", "Transport",
    "Controleer dit afschrift en meld onjuistheden zo snel mogelijk aan ons.",
    spending=("Betaalautomaat Voorbeeldmarkt", "Incasso Voorbeeld Energie", "Geldopname automaat", "Overboeking huur",
              "Kosten betaalpakket", "iDEAL Proefboeken", "Bakkerij Voorbeeld 0418", "Premie verzekering"),
    income=("Salaris Voorbeeld BV", "Overboeking van J. Proef", "Terugbetaling Proefboeken", "Storting"),
    details=("Kenmerk {ref}", "Pas 4821 op {date}", "Inclusief kosten {amount}", "Factuur {ref}"),
)

US = Locale("en_US", ENGLISH, "USD", "MM/dd/y", "Jordan Sample", ("418 Example Avenue", "Anytown, OH 44101"),
            "100 Specimen Plaza, Anytown, OH 44114", "##########")
GB = Locale("en_GB", ENGLISH, "GBP", "d MMMM y", "Ms A Sample", ("27 Example Road", "Sampleton", "AB1 2CD"),
            "1 Specimen Square, London EC1A 1AA", "########")
IN = Locale("en_IN", ENGLISH, "INR", "dd/MM/y", "Asha Sample", ("14 Example Marg", "Mumbai 400001", "India"),
            "5 Specimen Road, Mumbai 400021, India", "############", lakhs=True)
DE = Locale("de_DE", GERMAN, "EUR", "dd.MM.y", "Erika Mustermann", ("Musterstraße 12", "12345 Musterstadt"),
            "Beispielplatz 1, 12345 Musterstadt", "DE00000000##########", ".", ",")
CH = Locale("de_CH", GERMAN, "CHF", "dd.MM.y", "Hans Muster", ("Beispielweg 7", "8000 Zürich"),
            "Mustergasse 3, 8001 Zürich, Schweiz", "CH00000############", "'")
FR = Locale("fr_FR", FRENCH, "EUR", "d MMMM y", "Camille Exemple", ("8 rue du Modèle", "75000 Paris"),
            "2 place du Spécimen, 75001 Paris", "FR00000##################", " ", ",")
ES = Locale("es_ES", SPANISH, "EUR", "d 'de' MMMM 'de' y", "Juan Ejemplo", ("Calle de la Muestra 5", "28000 Madrid"),
            "Plaza del Modelo 1, 28001 Madrid", "ES0000################", ".", ",")
NL = Locale("nl_NL", DUTCH, "EUR", "dd-MM-y", "J. Voorbeeld", ("Proefstraat 21", "1234 AB Voorbeeldstad"),
            "Modelplein 1, 1000 AA Amsterdam", "NLVOOR##########", ".", ",")
# fmt: on
