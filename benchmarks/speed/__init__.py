"""How fast the installed `mem` is, beside its yardsticks in the same run."""
