"""The checkout: its files, symbols, changes and history."""
