"""The memory at a glance: what waits for a person, and which code it covers."""
