"""`mem ui`: one project's memory in the browser. A page parses, calls `Memory`, and renders."""
