"""Folders to project cards, and cards to the portfolio index."""
