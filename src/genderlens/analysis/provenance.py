"""What an analysis outside the pipeline was made from."""

from collections.abc import Mapping

from genderlens.fingerprints import software
from genderlens.storage import Json


def own_provenance(analysis: str, inputs: Mapping[str, str]) -> Json:
    """`analysis` is its module in this package, and `inputs` has each file's checksum by its name."""
    return {"inputs": dict(inputs), "stages": {}, **software(f"{__package__}.{analysis}")}
