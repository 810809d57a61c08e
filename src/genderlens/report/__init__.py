"""The summary of a run, and its figures, tables and HTML page."""
