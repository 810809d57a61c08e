"""`genderlens stanza download`."""

from argparse import Namespace

from genderlens.morphology.annotators.stanza_download import download_models


def download(arguments: Namespace) -> None:
    files = download_models(arguments.output, arguments.language, arguments.package or "default")
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    print(f"{len(files)} Stanza models of {arguments.language}, {megabytes:,.1f} MB: {arguments.output}")
