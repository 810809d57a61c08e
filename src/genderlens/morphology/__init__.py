"""Annotation, the corpus conditions, and the gender lexicon."""
