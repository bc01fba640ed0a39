"""Optional search by meaning: embedding models, and a sqlite-vec cache of what they made of each passage."""
