from pydantic import PositiveInt

from genderlens.settings import Settings
from genderlens.workspace.study import Study
from lengths.steps import measure_lengths


class LengthSettings(Settings):
    corpus: str = "sotu"
    shortest: PositiveInt = 1


def add_stages(graph, settings):
    graph.add(measure_lengths, f"lengths-{settings.corpus}", {"corpus": [graph.dataset(settings.corpus)]})


def section():
    from lengths.report import LengthSection

    return LengthSection


STUDY = Study(LengthSettings, [measure_lengths], add_stages, section)
