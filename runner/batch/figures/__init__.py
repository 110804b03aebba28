"""A batch's figures: adding them up, their spread and intervals, and rounding them."""
