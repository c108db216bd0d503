"""Money: prices, the ledger of payments and refunds, prizes and store credit. See docs/reference/money.md."""
