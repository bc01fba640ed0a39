"""One module a command. Each has `configure(parser)`, which names the function to run."""
