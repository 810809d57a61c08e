"""Bias over time: counts per period, dynamic word embeddings and the gender direction."""
