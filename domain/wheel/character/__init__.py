"""A character: the sheet, the gear, and the values that are worked out from them."""
