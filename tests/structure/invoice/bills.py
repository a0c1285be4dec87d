"""Bills in several languages and layouts, each with values that it must give."""

ENGLISH = """
Harbour Tools Ltd                                                  INVOICE
12 Quay Street, Bristol BS1 4DB

Bill To:                                      Invoice No:          HT-2041
Miller Joinery                                Invoice Date:     03/04/2026
8 Mill Lane                                   Due Date:         03/05/2026
Leeds LS1 4AP                                 Order Date:       01/04/2026

Description                     Qty     Unit Price     Disc         Amount
Oak board                         4          25.00      10%          90.00
Delivery van hire                 2          40.00                   80.00
Total care wax                    3           5.50                   16.50

                                              Subtotal              186.50
                                              Discount               10.00
                                              Shipping                3.50
                                              VAT 20%                36.00
                                              Total                £216.00
                                              Deposit paid           50.00
                                              Balance due          £166.00
"""
GERMAN = """
Nordlicht Papier GmbH
                                                       Kundennummer: 10442
Rechnung Nr. 2026-0117 vom 02.03.2026
Lieferdatum: 27.02.2026

Pos   Bezeichnung                  Menge    Einzelpreis    MwSt     Gesamt
1     Kopierpapier                   200           5,10    19 %   1.020,00
2     Fachbuch                         2          24,50     7 %      49,00

                                        Summe netto               1.069,00
                                        zzgl. 19 % MwSt             193,80
                                        zzgl. 7 % MwSt                3,43
                                        Rechnungsbetrag         1.266,23 €
Bei Zahlung bis 12.03.2026 gewähren wir 2 % Skonto, das sind 25,32 €
"""
FRENCH_CREDIT = """
Atelier Lumière SARL
Avoir n° AV-0031
Date : 05/06/2026                                   Facture liée : FA-0877

Désignation                     Quantité     Prix unitaire      Montant HT
Lampe de bureau                        2           60,00 €       -120,00 €

                                             Total HT            -120,00 €
                                             TVA 20 %             -24,00 €
                                             Total TTC           -144,00 €
"""
SPANISH_STACKED = """
Aceites del Sur S.L.                                               FACTURA

Nº de factura          Fecha                 Vencimiento
A-552                  07/01/2026            06/02/2026

Concepto                          Cantidad          Precio         Importe
Aceite de oliva                         10           12,00          120,00
Aceitunas                                5            4,00           20,00

Base imponible          % IVA          Cuota IVA             Total factura
        140,00             10              14,00                  154,00 €
"""
DUTCH_INCLUSIVE = """
Fietsenhuis B.V.                                                   Factuur
Factuurnummer: 88120345
Factuurdatum: 19 april 2026
Orderdatum: 18 april 2026

Omschrijving               Aantal    Prijs per stuk   BTW   Prijs incl. BTW
Fietslamp                       2           € 12,10   21%           € 24,20
Slot                            1           € 36,30   21%           € 36,30

Exclusief BTW      € 50,00                      Subtotaal           € 60,50
BTW 21%            € 10,50                      Totaal              € 60,50
Totaal             € 60,50
"""
INDIAN = """
Sharma Traders Pvt Ltd                                         Tax Invoice
GSTIN: 29ABCDE1234F1Z5
Invoice No : # BLR/26/0091                       Invoice Date: 04-02-2026

Description                       Qty            Rate               Amount
Steel rack                          3       41,150.10          1,23,450.30

                                       Taxable Value           1,23,450.30
                                       CGST @ 9%                 11,110.53
                                       SGST @ 9%                 11,110.53
                                       Round Off                     -0.36
                                       Grand Total           ₹ 1,45,671.00
"""
AMERICAN_SUMMARY_FIRST = """
Cloudline Inc.                       Invoice Number:               4218301
410 Pine Ave, Seattle, WA 98109      Invoice Date:          August 3, 2026
                                     TOTAL AMOUNT DUE ON August 17, 2026     $44.11
Summary
Service Charges                                                     $44.11
  Charges                                                           $44.11
  Credits                                                            $0.00
  Tax *                                                              $0.00
Total for this invoice                                              $44.11

Detail
Data transfer                                                       $14.11
Storage                                                             $30.00
"""
WHOLE_AMOUNTS = """
Lakeview Stays Pvt Ltd                                     PAYMENT RECEIPT
Date: 31/12/2026
Check In          Check Out
29/12/2026        30/12/2026
Description                                                         Amount
Room charges                    ₹ 1939 x 1 Night x 1 Room         ₹ 1939
Grand Total                                                        ₹ 1939
Payment received                                                   ₹ 1939
Balance                                                               ₹ 0
"""
TILL = """
 Kedai Maju Sdn Bhd
 TAX INVOICE
Receipt No: 00731
05/03/26 14:02   Cashier: Lim
Item        Qty  Price  Amount
Green tea     2   3.20    6.40
Rice          1  11.92   11.92
Total incl. GST          18.32
Rounding                 -0.02
TOTAL                 RM 18.30
CASH                     50.00
CHANGE                   31.70
GST Summary    Amount     Tax
SR 6%           17.28     1.04
Total           17.28     1.04
"""
GERMAN_TILL = """
 Bäckerei Sommer
Brot                3,80 A
Kaffee              2,90 B
SUMME EUR           6,70
Gegeben Bar        10,00
Rückgeld            3,30
MwSt    Netto   Steuer  Brutto
A 7%     3,55     0,25    3,80
B 19%    2,44     0,46    2,90
04.05.2026 08:12   Kasse 2
"""

EXPECTED = {
    "english": (ENGLISH, "invoice HT-2041 2026-04-03 GBP 216.00 36.00", 3),
    "german": (GERMAN, "invoice 2026-0117 2026-03-02 EUR 1266.23 197.23", 2),
    "french credit": (FRENCH_CREDIT, "credit_note AV-0031 2026-06-05 EUR -144.00 -24.00", 1),
    "spanish stacked": (SPANISH_STACKED, "invoice A-552 2026-01-07 EUR 154.00 14.00", 2),
    "dutch inclusive": (DUTCH_INCLUSIVE, "invoice 88120345 2026-04-19 EUR 60.50 10.50", 2),
    "indian": (INDIAN, "invoice BLR/26/0091 2026-02-04 INR 145671.00 22221.06", 1),
    "summary first": (AMERICAN_SUMMARY_FIRST, "invoice 4218301 2026-08-03 USD 44.11 0.00", None),
    "whole amounts": (WHOLE_AMOUNTS, "receipt None 2026-12-31 INR 1939.00 None", 1),
    "till": (TILL, "receipt 00731 2026-03-05 MYR 18.30 1.04", 2),
    "german till": (GERMAN_TILL, "receipt None 2026-05-04 EUR 6.70 0.71", 2),
}
"""The text; its kind, number, date, currency, total and tax; how many items it has."""
