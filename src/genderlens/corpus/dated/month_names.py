"""Months that are named in other languages than English."""

from functools import cache
from typing import Any

LANGUAGES = ("bg", "de", "es", "fr", "he", "it", "pl", "ro", "ru", "sk")
"""Others are read only if asked for, because they clash with these: listopad is a month later in Polish than in
Croatian."""


def in_english(date: str, language: str | None) -> list[str]:
    """Return a date's English readings: that of `language` if it has one, or else that of each of `LANGUAGES`."""
    from dateparser.conf import settings

    for codes in ([language.partition("-")[0]] if language else [], LANGUAGES):
        locales = [locale for locale in map(_locale, codes) if locale and locale.is_applicable(date, settings=settings)]
        if locales:
            return [locale.translate(date, settings=settings) for locale in locales]
    return []


@cache
def _locale(code: str) -> Any:
    from dateparser.data.languages_info import language_order
    from dateparser.languages.loader import default_loader

    return default_loader.get_locale(code) if code in language_order else None
