"""Dated corpora, whose documents each have a text, a date and metadata."""
