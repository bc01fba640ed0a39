"""The files of a room: its settings, its log and its facts."""
