"""Experiments on grammatical gender and on gender bias over time."""
