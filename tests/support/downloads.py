"""A file to download, and the packaged catalogue with its addresses moved to a local server."""

import hashlib
import random

from genderlens.config.yamlfile import format_yaml
from genderlens.datasets.catalogue import load_catalogue
from genderlens.workspace.preparation import choose_data

CONTENT = random.Random(0).randbytes(600_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


def served_path(address):
    """An address's host and path, under which the local server has its file."""
    return address.partition("://")[2]


def point_catalogue_at(server, root):
    """Give a workspace the packaged datasets, unchanged but for the server before each host."""
    datasets = {}
    for name, dataset in load_catalogue().datasets.items():
        if dataset.download:
            datasets[name] = dataset.model_dump(exclude_defaults=True)
            datasets[name]["download"]["url"] = [server.url(served_path(each)) for each in dataset.download.addresses]
    (root / "data" / "catalogue.yaml").write_text(format_yaml({"datasets": datasets}), "utf-8")


def settle(workspace, request):
    """Return the settings that a run would have, and save them as it would. It leaves out DVC, which takes seconds."""
    file, _ = choose_data(workspace, request)
    file.save()
    return file.validated()
