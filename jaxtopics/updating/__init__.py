"""Give a fitted model new texts, and topics for what is new in them."""
