"""Writing mem into the settings of agent clients, and taking it out again."""
