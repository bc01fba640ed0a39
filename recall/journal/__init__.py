"""BMAD+'s pattern scores, and the proposals that follow from them."""
