"""Code that runs inside the user's test runner. It imports nothing of ours, and suits old interpreters."""
