"""One module a command. Each has an `app`, on which it registers its function or its actions."""
