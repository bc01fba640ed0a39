"""Answering the hooks of agent clients.

The tool hook runs after every tool call, and mostly has nothing to say. So only `context`, `at_code`, `stopping` and
`lines` may import the library, or even `typing` and `pathlib`, and they are imported when there is work for them.
"""
