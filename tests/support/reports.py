"""The report of a summary that a test has made or changed."""

from genderlens.report.page import Report
from genderlens.studies.registry import BUILT_IN

EMPTY = {"warnings": [], "credits": [], "settings": {}, "dropped": {}}


def report_of(summary):
    return Report(EMPTY | summary, [study.section()(EMPTY | summary) for study in BUILT_IN.values()])
