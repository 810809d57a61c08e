"""The tables of the study's main chapter."""
