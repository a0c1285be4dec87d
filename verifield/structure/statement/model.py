"""The form of a statement's `data`."""

from typing import Literal

from pydantic import Field

from verifield.model.base import Record
from verifield.structure.forms import Day, Money


class Account(Record):
    """One account in one period."""

    kind: Literal["account", "card"] | None = None
    holder: str | None = None
    account_number: str | None = Field(None, description="As printed. The IBAN or card number if there is no other.")
    iban: str | None = None
    currency: str | None = Field(None, description="ISO 4217.")
    period_start: Day | None = None
    period_end: Day | None = None
    statement_date: Day | None = None
    opening_balance: Money | None = Field(None, description="Negative if the holder owes it, on cards too.")
    closing_balance: Money | None = Field(None, description="Negative if the holder owes it, on cards too.")


class Transaction(Record):
    account: int = Field(0, description="Its index in `accounts`.")
    date: Day | None = Field(None, description="The transaction date if one is printed, else the booking date.")
    posting_date: Day | None = None
    value_date: Day | None = None
    description: str | None = None
    reference: str | None = None
    amount: Money | None = Field(None, description="Negative if the money leaves the holder, on cards too.")
    balance: Money | None = Field(None, description="The balance after it, where one is printed.")


class Statement(Record):
    accounts: list[Account]
    transactions: list[Transaction] = Field(description="In printed order, each once.")
