"""What the studies' explorers share: the common part of their scripts, their style, and the packing of their data."""

import base64
import json
import zlib
from collections.abc import Sequence
from pathlib import Path

from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import RECORD
from genderlens.report.section import Chapter
from genderlens.storage import Json

_HERE = Path(__file__).parent


def explorer_chapter(anchor: str, title: str, template: Path, scripts: Sequence[Path], data: object) -> Chapter:
    """Return a chapter whose `scripts` run as one module. They have the functions of explorer.js, and this `data`."""
    packed = base64.b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 4)).decode()
    shared, *own = (path.read_text("utf-8") for path in (_HERE / "explorer.js", *scripts))
    script = "\n".join([shared, f'const data = await unpack("{packed}");', *own])
    style = (_HERE / "explorer.css").read_text("utf-8")
    return Chapter(anchor, title, template, appendix=True, script=script, style=style)


def reported_output(summary: Json, artifacts: Path | None, stage: str, output: str) -> Path | None:
    """Return a stage's output, if it is in the workspace and belongs to the very result that the summary has."""
    if not (artifacts and (path := artifacts / stage / output).is_file()):
        return None
    digest = summary.get("provenance", {}).get("stages", {}).get(stage)
    return path if Record.load(path.with_name(RECORD)).digest == digest else None
