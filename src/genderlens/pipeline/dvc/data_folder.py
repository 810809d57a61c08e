"""The folder data/ as DVC sees it. DVC versions all of it in data.dvc, but for what .dvcignore names."""

import os
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from genderlens.errors import InputError

_ALWAYS_IGNORED = (".hg/", ".git/", ".git", ".dvc/")


def data_files(root: Path, *, default_ignore: Path | None = None) -> dict[str, Path]:
    """Return the files that DVC takes, by their paths in data/. `default_ignore` stands in for a missing .dvcignore."""
    entries = _entries(root, _ignore_rules(root, default_ignore))
    return {path.relative_to(root / "data").as_posix(): path for path in sorted(entries) if path.is_file()}


def refuse_unsuitable_data(root: Path) -> None:
    """Refuse a data/ that `dvc add` would fail on."""
    data, rules = root / "data", _ignore_rules(root)
    if data.is_symlink() or data.is_file():
        problem = f"is a {'link' if data.is_symlink() else 'file'}, and DVC needs a folder of this name"
        raise InputError(f"{problem}. Rename it, or work in an empty subfolder.", file=data)
    if rules.match_file("data/"):
        message = "makes DVC ignore data/, which holds the study's inputs. Name only the files to leave out."
        raise InputError(message, file=root / ".dvcignore")
    is_new = not (root / "data.dvc").exists()  # after that, DVC no longer looks for pointers in data/
    for path in _entries(root, rules):
        if not path.is_file():
            problem = "is a link to nothing" if path.is_symlink() else "is no ordinary file"
            remedy = "Move it, or name it in .dvcignore."
            raise InputError(f"{problem}, and DVC must read all of data/. {remedy}", file=path)
        if path.name == ".dvcignore" or (is_new and path.suffix == ".dvc"):
            problem = "is a file of DVC's own, and DVC must version data/ as one folder"
            raise InputError(f"{problem}. Move it out of data/, or work in an empty subfolder.", file=path)


def _ignore_rules(root: Path, default: Path | None = None) -> GitIgnoreSpec:
    source = own if (own := root / ".dvcignore").exists() else default
    lines = source.read_text("utf-8", "replace").splitlines() if source else []
    return GitIgnoreSpec.from_lines([*_ALWAYS_IGNORED, *lines])


def _entries(root: Path, ignored: GitIgnoreSpec) -> Iterator[Path]:
    """Yield all in data/ that is no folder and is not ignored."""
    for parent, folders, names in os.walk(root / "data"):
        place = Path(parent).relative_to(root).as_posix()
        folders[:] = [name for name in folders if not ignored.match_file(f"{place}/{name}/")]
        yield from (Path(parent, name) for name in names if not ignored.match_file(f"{place}/{name}"))
