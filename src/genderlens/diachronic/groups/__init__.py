"""Comparing the groups of a corpus, and searching its vocabulary for differences and changes."""
