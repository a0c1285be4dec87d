"""The form of `data` for invoices and receipts."""

from typing import Literal

from pydantic import Field

from verifield.model.base import Record
from verifield.structure.forms import Day, Figure, Money


class Party(Record):
    name: str | None = None
    address: str | None = None
    tax_id: str | None = Field(None, description="The VAT, GST or other tax number.")
    iban: str | None = None


class LineItem(Record):
    description: str | None = None
    quantity: Figure | None = None
    unit_price: Money | None = None
    discount_percent: Figure | None = None
    discount: Money | None = Field(None, description="What is taken off the line, or off each unit.")
    tax_rate: Figure | None = Field(None, description="In percent.")
    tax: Money | None = Field(None, description="The line's tax, where its amount adds it to quantity times price.")
    amount: Money = Field(description="The line's own total.")


class Entry(Record):
    description: str | None = None
    amount: Money


class TaxLine(Record):
    rate: Figure | None = Field(None, description="In percent.")
    base: Money | None = Field(None, description="What is taxed, without the tax.")
    amount: Money
    gross: Money | None = Field(None, description="What is taxed, with the tax.")


class Invoice(Record):
    """An invoice, a credit note or a receipt. Whatever isn't printed is null."""

    kind: Literal["invoice", "credit_note", "receipt"]
    invoice_number: str | None = Field(None, description="The document's own number. An invoice needs one.")
    date: Day | None = Field(description="The date of issue.")
    due_date: Day | None = None
    currency: str | None = Field(None, description="ISO 4217.")
    seller: Party | None = None
    buyer: Party | None = None
    line_items: list[LineItem] = Field(default_factory=list)
    subtotal: Money | None = Field(None, description="The printed sum of the lines.")
    adjustments: list[Entry] = Field(
        default_factory=list, description="Charges, and discounts (negative), on the whole document."
    )
    net: Money | None = Field(None, description="The printed total without tax, after adjustments.")
    taxes: list[TaxLine] = Field(default_factory=list, description="One for each rate.")
    tax: Money | None = Field(None, description="All the tax, whether it is added to the prices or included in them.")
    total_before_rounding: Money | None = None
    rounding: Money | None = Field(None, description="What cash rounding adds.")
    total: Money | None = Field(
        description="With tax, before payments, with its printed sign. After rounding, if it is printed that way too."
    )
    previous_balance: Money | None = Field(None, description="Still owed from earlier invoices.")
    payments: list[Entry] = Field(default_factory=list, description="What was tendered or paid in advance.")
    amount_paid: Money | None = Field(None, description="All the payments, before change.")
    change: Money | None = None
    amount_due: Money | None = Field(None, description="What is left to pay.")
