"""Running checks, and recording what they showed."""
