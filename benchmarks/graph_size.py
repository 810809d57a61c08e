"""What one more stage costs in a graph of 36 and in one of 600, which is about the size of the profile `paper`.

    python benchmarks/graph_size.py [--sizes 36 600]

The stages are those of a generated study that computes nothing, so all of their time is overhead. They form chains of
six, and each has settings, an output, a curve and an MLflow run. What a run costs whatever its size is taken from a
graph of one chain, and subtracted.
"""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from measure_run import measure

from genderlens.pipeline.stage import Outcome, Step
from genderlens.settings import Settings
from genderlens.workspace.study import Study

CHAIN = 6


class ChainSettings(Settings):
    stages: int = CHAIN
    label: str = "any"


@Step("link", inputs=["before"], settings=["chains.label"], outputs=["name.txt"], plot=("step", "value"), kind="link")
def link(context):
    """Write the stage's number."""
    (context.output / "name.txt").write_text(str(context.arguments))
    return Outcome({"value": 1.0}, [{"step": step, "value": 1.0} for step in range(5)])


def add_stages(graph, settings):
    before = []
    for number in range(settings.stages):
        stage = graph.add(link, f"link-{number}", {"before": before if number % CHAIN else []}, {"number": number})
        before = [stage.path("name.txt")]


def section():
    from genderlens.report.section import Section

    return Section


STUDY = Study(ChainSettings, [link], add_stages, section)


def processor_seconds(folder: Path, stages: int) -> float:
    (workspace := folder / str(stages)).mkdir()
    command = [sys.executable, "-m", "genderlens", "run", "--study=chains", f"--set=chains.stages={stages}"]
    return measure(command, cwd=workspace, quiet=True).processor


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[36, 600])
    sizes = parser.parse_args().sizes
    with TemporaryDirectory() as name:
        (package := Path(name, "chains-1.0.dist-info")).mkdir()
        (package / "METADATA").write_text("Metadata-Version: 2.1\nName: chains\nVersion: 1.0\n")
        (package / "entry_points.txt").write_text("[genderlens.studies]\nchains = graph_size:STUDY\n")
        paths = [name, str(Path(__file__).resolve().parent), os.environ.get("PYTHONPATH")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        fixed, *totals = (processor_seconds(Path(name), stages) for stages in (CHAIN, *sizes))
    print(f"{CHAIN} stages: {fixed:.1f} s of processor time")
    small, large = each = [(total - fixed) / (stages - CHAIN) for total, stages in zip(totals, sizes, strict=True)]
    for stages, total, seconds in zip(sizes, totals, each, strict=True):
        print(f"{stages} stages: {total:.1f} s, or {seconds:.3f} s for each further stage")
    print(f"Ratio: {large / small:.2f}")
    return 0 if large <= 1.5 * small else 1


if __name__ == "__main__":
    sys.exit(main())
