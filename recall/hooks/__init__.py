"""Answering the hooks of agent clients."""
