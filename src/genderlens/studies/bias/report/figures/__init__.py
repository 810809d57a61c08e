"""The figures of the study's chapter."""
