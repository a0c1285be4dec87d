"""Invoices, credit notes and till receipts."""
