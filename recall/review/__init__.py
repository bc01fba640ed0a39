"""A change against the memory: which entries it touches, and whether they still hold."""
