"""Adds a user's languages, texts, nouns and vectors to the gender study."""
