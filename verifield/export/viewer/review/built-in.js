// The members of the built-in types' data. Made by `python -m tests.viewer.built_in_schemas`.

export const STATEMENT = {
  accounts: [{ kind: "choice", holder: "text", accountNumber: "text", iban: "text", currency: "text", periodStart: "date", periodEnd: "date", statementDate: "date", openingBalance: "decimal", closingBalance: "decimal" }],
  transactions: [{ account: "integer", date: "date", postingDate: "date", valueDate: "date", description: "text", reference: "text", amount: "decimal", balance: "decimal" }],
};

export const INVOICE = {
  kind: "choice",
  invoiceNumber: "text",
  date: "date",
  dueDate: "date",
  currency: "text",
  seller: { name: "text", address: "text", taxId: "text", iban: "text" },
  buyer: { name: "text", address: "text", taxId: "text", iban: "text" },
  lineItems: [{ description: "text", quantity: "decimal", unitPrice: "decimal", discountPercent: "decimal", discount: "decimal", taxRate: "decimal", tax: "decimal", amount: "decimal" }],
  subtotal: "decimal",
  adjustments: [{ description: "text", amount: "decimal" }],
  net: "decimal",
  taxes: [{ rate: "decimal", base: "decimal", amount: "decimal", gross: "decimal" }],
  tax: "decimal",
  totalBeforeRounding: "decimal",
  rounding: "decimal",
  total: "decimal",
  previousBalance: "decimal",
  payments: [{ description: "text", amount: "decimal" }],
  amountPaid: "decimal",
  change: "decimal",
  amountDue: "decimal",
};
