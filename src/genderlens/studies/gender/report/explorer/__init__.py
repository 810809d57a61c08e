"""The report's explorer of nouns."""

from genderlens.studies.gender.report.explorer.chapter import noun_chapters

__all__ = ["noun_chapters"]
