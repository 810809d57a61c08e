"""What a stage's result rests on besides its inputs and parameters: code, libraries and arguments."""

import json
from pathlib import Path

from genderlens.fingerprints import hash_code, library_versions
from genderlens.pipeline.stage import Stage

PACKAGE = Path(__file__).parents[1]


def fingerprint(stage: Stage, *, package: Path = PACKAGE) -> str:
    """Return JSON with a hash of each module that the stage imports, directly or not."""
    code, imports = hash_code([f"genderlens.pipeline.stages.{stage.step}"], source=package.parent)
    content = {"arguments": stage.arguments, "code": code, "libraries": library_versions(imports)}
    return json.dumps(content, indent=1, sort_keys=True) + "\n"
