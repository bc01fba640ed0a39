"""Upkeep with no language model: briefing, handing off, checking health and consolidating."""
