"""`report.html`: the page that `eval --out` writes."""
