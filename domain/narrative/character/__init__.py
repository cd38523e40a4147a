"""A character: the sheet, the skills, and the figures that follow from them."""
