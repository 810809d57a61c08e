"""The report's explorer of words."""

from genderlens.studies.bias.report.explorer.chapter import explorer_chapters, explorer_corpora

__all__ = ["explorer_chapters", "explorer_corpora"]
