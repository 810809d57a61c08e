"""The report as LaTeX: each table for `\\input`, and one document that gathers the main results."""
