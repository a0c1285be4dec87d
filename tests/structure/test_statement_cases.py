"""What real statements do that the generator doesn't."""

from tests.structure.reading import read, typed

HEAD = """Example Bank                    Account Statement
Account number: 12345678
Statement period: March 1, 2026 to March 31, 2026
"""
CHECKING = (
    HEAD
    + """
Beginning balance        1,000.00
Deposits                   500.00
Checks                     180.00
Service fees                 5.00
Ending balance           1,315.00

Deposits and other credits
Date     Description                          Amount
03/02    Payroll                              500.00

Checks paid
Check #   Date     Amount      Check #   Date     Amount
101       03/03     50.00      103       03/15     60.00
102*      03/09     70.00

Service fees
Date     Description                          Amount
03/31    Monthly fee                            5.00

Daily balance summary
Date      Balance       Date      Balance
03/02    1,500.00       03/15    1,320.00
03/03    1,450.00       03/31    1,315.00
03/09    1,380.00
"""
)
CARD = """Example Credit Card Statement
Account number: XXXX XXXX XXXX 4821
Billing cycle: March 1, 2026 to March 31, 2026
Previous balance      {0}100.00
New balance            {0}62.50
Minimum payment        25.00

Post date   Trans date   Description                     Amount
03/02       02/27        Hotel Exemple                   {0}40.00
                         EUR 36.00 at 1.1111
03/05       03/05        Payment, thank you             {1}100.00
03/19       03/17        Sample Books                    {0}20.00

Interest charged
                         Interest on purchases            {0}2.50
                         Interest on cash                 0.00
"""
INVOICE = """Sample Supplies Ltd               INVOICE
Invoice number: 2026-114
Invoice date: 3 March 2026
Description          Quantity    Unit price     Amount
Paper                       2         10.00      20.00
Subtotal                                         20.00
VAT 20%                                           4.00
Total                                            24.00
"""


def rows(result):
    return [(row["date"], row["amount"]) for row in result.data["transactions"]]


def failed(result):
    return {check.name: check.gap for check in result.checks if check.outcome == "failed"}


def test_sections_with_checks_side_by_side_and_daily_balances():
    result, sums = read(typed(CHECKING))
    assert result.reasons == []
    assert sorted(rows(result)) == [
        ("2026-03-02", "500.00"),
        ("2026-03-03", "-50.00"),
        ("2026-03-09", "-70.00"),
        ("2026-03-15", "-60.00"),
        ("2026-03-31", "-5.00"),
    ]
    assert sum(each.check == "running_balance" for each in sums) == 6


def test_rows_that_cancel_are_missed_by_the_totals():
    text = CHECKING.replace("Deposits                   500", "Deposits                   540").replace(
        "180.00", "220.00"
    )
    assert failed(read(typed(text))[0]) == {"printed_totals": "40.00"}


def test_a_card_is_read_from_the_holders_side_however_it_prints_signs():
    for signs in ((" ", "-"), ("-", " ")):
        result, _ = read(typed(CARD.format(*signs)))
        assert result.reasons == []
        assert result.data["accounts"][0]["closingBalance"] == "-62.50"
        wanted = [("2026-02-27", "-40.00"), ("2026-03-05", "100.00"), ("2026-03-17", "-20.00"), ("2026-03-31", "-2.50")]
        assert rows(result) == wanted


def test_a_second_listing_adds_detail_and_no_rows():
    text = f"""{HEAD}
Date     Description            Debit    Credit    Balance
03/01    Opening balance                            100.00
03/02    POS                    10.00                90.00
03/04    POS                    20.00                70.00
03/31    Closing balance                             70.00

Withdrawals
Date     Description                                Amount
03/02    POS Sample Grocers                          10.00
03/04    POS Demo Fuel                               20.00
"""
    result, _ = read(typed(text))
    assert result.reasons == []
    assert [row["description"] for row in result.data["transactions"]] == ["POS Sample Grocers", "POS Demo Fuel"]
    assert "printed_twice" in failed(read(typed(text.replace("   20.00\n", "   28.00\n")))[0])


def test_two_accounts_on_one_page():
    table = """Date     Details             Deposit   Withdrawal    Balance
1 Mar    B/F BALANCE                                  {0}00.00
4 Mar    Transfer              50.00                  {0}50.00
         Cash                               20.00     {0}30.00
"""
    head = "Example Bank    Account Statement\nStatement date: 31 March 2026\n\n"
    text = f"{head}Current account 111-222333-001\n{table.format(1)}\nSavings account 111-222333-833\n{table.format(7)}"
    result, _ = read(typed(text))
    assert result.reasons == []
    ends = [(each["accountNumber"], each["openingBalance"], each["closingBalance"]) for each in result.data["accounts"]]
    assert ends == [("111-222333-001", "100.00", "130.00"), ("111-222333-833", "700.00", "730.00")]
    assert rows(result) == [("2026-03-04", "50.00"), ("2026-03-04", "-20.00")] * 2


def test_a_statement_with_no_rows_or_a_rival_number_is_not_accepted():
    empty, _ = read(typed(HEAD + "Opening balance    10.00\nClosing balance    10.00\n"))
    assert "The statement has no transactions." in empty.reasons
    rivals, _ = read(typed(CHECKING, "Account number: 12345878\n"))
    assert rivals.citations["/accounts/0/accountNumber"].reasons == ["rivals"]


def test_types_are_told_apart_and_a_bundle_is_not_accepted():
    assert read(typed(INVOICE))[0].document_type == "invoice"
    assert read(typed("Dear reader,\nthank you for your letter."))[0].data is None
    assert read(typed(CHECKING), type="none")[0].data is None
    for pages in ((CHECKING, INVOICE), (INVOICE, CHECKING)):
        for asked in ("auto", "invoice"):
            assert any("bundles" in reason for reason in read(typed(*pages), type=asked)[0].reasons)


def test_wrong_check_digits_only_warn():
    result, _ = read(typed(CHECKING.replace("Account number: 12345678", "IBAN: GB00 WEST 1234 5698 7654 32")))
    assert (result.status, [warning.code for warning in result.warnings]) == ("accepted", ["iban_check_digits"])


def test_balances_named_by_their_date_and_side():
    text = """Banque Exemple    RELEVE DE COMPTE
Compte n° 00012345678
Date    Valeur     Nature de l'opération                 Débit       Crédit
        SOLDE DEBITEUR AU 28.02.2026                     100,00
02.03   02.03.26   PRLV SEPA EDF                          50,00
15.03   15.03.26   VIR SALAIRE                                     1 200,00
        TOTAL DES OPERATIONS                              50,00    1 200,00
        SOLDE CREDITEUR AU 31.03.2026                              1 050,00
"""
    result, _ = read(typed(text))
    assert result.reasons == []
    assert rows(result) == [("2026-03-02", "-50.00"), ("2026-03-15", "1200.00")]
    [account] = result.data["accounts"]
    assert (account["accountNumber"], account["openingBalance"]) == ("00012345678", "-100.00")


def test_a_summary_after_the_rows_and_a_period_in_two_fields():
    text = """Sample Bank     Statement of account
Account No : 50100123456789
From : 01/03/2026    To : 31/03/2026
Date       Narration       Withdrawal Amt.   Deposit Amt.   Closing Balance
02/03/26   UPI-SHOP                 100.00                           900.00
15/03/26   NEFT SALARY                             500.00          1,400.00

Opening Balance      Debits     Credits     Closing Bal
       1,000.00      100.00      500.00        1,400.00
"""
    result, _ = read(typed(text))
    assert result.reasons == []
    [account] = result.data["accounts"]
    assert (account["periodEnd"], account["openingBalance"]) == ("2026-03-31", "1000.00")


def test_spaces_that_ocr_put_into_an_amount():
    text = """Banque Exemple    Relevé de compte n° 00012345678
Date         Libellé             Débit         Solde
01/03/2026   Ancien solde                   3 000,00
13/03/2026   Loyer           1 1 16,48      1 883,52
15/03/2026   Achat               3,5 2      1 880,00
"""
    assert rows(read(typed(text))[0]) == [("2026-03-13", "-1116.48"), ("2026-03-15", "-3.52")]
