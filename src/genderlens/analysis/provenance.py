"""What an analysis outside the pipeline was made from."""

from collections.abc import Mapping

from genderlens.pipeline.fingerprints import module_fingerprint, software
from genderlens.storage import Json


def own_provenance(inputs: Mapping[str, str]) -> Json:
    """`inputs` has each file's checksum, by its name."""
    used = (module_fingerprint(f"genderlens.analysis.{name}") for name in ("bias", "vectors"))
    return {"inputs": dict(inputs), "stages": {}, **software(used)}
