"""The forms in which `mem review` prints."""
