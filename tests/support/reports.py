"""The report of a summary that a test has made or changed."""

from contextlib import contextmanager

import pytest

from genderlens.report.page import Report
from genderlens.studies.registry import BUILT_IN

EMPTY = {"warnings": [], "credits": [], "settings": {}, "dropped": {}}


def report_of(summary):
    return Report(EMPTY | summary, [study.section()(EMPTY | summary) for study in BUILT_IN.values()])


@contextmanager
def svg_only():
    """Figures are saved only as the page needs them, which takes a third of the time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("genderlens.report.drawing._WITHOUT_DATES", {"svg": {}})
        yield
