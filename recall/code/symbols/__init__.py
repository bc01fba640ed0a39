"""Symbols: finding functions, classes and constants in source code, and hashing what they mean."""
