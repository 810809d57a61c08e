from pathlib import Path

from genderlens.report.drawing import curve_figure
from genderlens.report.section import Chapter, Section
from genderlens.report.table import Table


class LengthSection(Section):
    @staticmethod
    def summarise(results):
        records = results.all("lengths")
        return {"lengths": {**records[0].metrics, "curve": records[0].curve}} if records else {}

    def findings(self):
        if own := self.summary.get("lengths"):
            yield f"Words grew by {own['change']:.2f} letters."

    def tables(self):
        if own := self.summary.get("lengths"):
            yield Table("lengths", "Letters per word", own["curve"], {"letters": ".2f"})

    def main_tables(self):
        return {table.name: table for table in self.tables()}

    def figures(self):
        if own := self.summary.get("lengths"):
            yield "lengths", curve_figure("Letters per word", own["curve"])

    def chapters(self):
        if "lengths" in self.summary:
            yield Chapter("lengths", "The length of words", Path(__file__).with_name("chapter.jinja"))
