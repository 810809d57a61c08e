"""What DVC asks of git. DVC itself finds a conflict only after it has written files, so these checks come first."""

import shutil
import subprocess
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from genderlens.errors import InputError
from genderlens.phrases import in_words, some


def in_repository(root: Path) -> bool:
    """Tell whether the folder lies in a git repository."""
    return any((folder / ".git").exists() for folder in (root, *root.parents))


def refuse_git_conflicts(root: Path, *, dvc_files: Collection[str], outputs: Collection[str]) -> None:
    """Refuse a folder in which git ignores one of `dvc_files`, or tracks one of `outputs`. Nothing is written.

    `outputs` are the paths that DVC is to version, and may have wildcards. One error names all that must be mended.
    """
    without_git = any(b"no_scm = true" in path.read_bytes().lower() for path in root.glob(".dvc/config*"))
    if without_git or not root.is_dir() or not shutil.which("git"):
        return
    with _repository(root) as git:
        problems = [*_tracked(git, outputs), *_ignored(git, root, dvc_files)]
    if problems:
        raise InputError("\n".join(problems), file=root)


@contextmanager
def _repository(root: Path) -> Iterator[list[str]]:
    """Yield git's command. A folder that has yet to become a repository borrows an empty one, as its rules hold too."""
    git = ["git", "-C", str(root)]
    if in_repository(root):
        yield git
        return
    with TemporaryDirectory() as empty:
        _ask(["git", "init", "--bare", "--template=", empty])
        yield [*git, f"--git-dir={empty}", "--work-tree=."]


def _tracked(git: list[str], outputs: Collection[str]) -> Iterator[str]:
    for output in outputs:
        if files := _ask([*git, "ls-files", "-z", "--", output]):
            argument = f"'{output}'" if "*" in output else output
            yield (
                f"git tracks {some(files, most=3)}, but DVC must version {output} and cannot share a file with git. "
                f"Run `git rm -r --cached {argument}`, which leaves the files on disk, or work in an empty subfolder."
            )


def _ignored(git: list[str], root: Path, dvc_files: Collection[str]) -> Iterator[str]:
    is_subfolder = in_repository(root) and not (root / ".git").exists()
    if is_subfolder and (rules := _ignoring_rules(git, ["."])):
        yield (
            f"git ignores this folder by {rules['.']}, and DVC refuses files that git ignores. "
            "Run `git init` here, to give the folder a repository of its own."
        )
    elif rules := _ignoring_rules(git, dvc_files):
        causes = in_words([f"{name} by {rule}" for name, rule in rules.items()])
        lines = in_words([f"`!/{name}`" for name in rules])
        yield (
            f"git ignores {causes}, and DVC refuses files that git ignores. "
            f"Add {lines} at the end of this folder's .gitignore{', a line each' if len(rules) > 1 else ''}."
        )


def _ignoring_rules(git: list[str], paths: Collection[str]) -> dict[str, str]:
    """Return the pattern, with its file and line, for each path that is ignored. DVC minds it even if it is tracked."""
    fields = _ask([*git, "check-ignore", "--no-index", "--verbose", "-z", "--stdin"], "\0".join(paths))
    matches = (fields[start : start + 4] for start in range(0, len(fields), 4))
    return {
        path: f"`{pattern}` ({source}, line {line})"
        for source, line, pattern, path in matches
        if not pattern.startswith("!")
    }


def _ask(command: list[str], given: str = "") -> list[str]:
    """Return the fields of git's answer. Where git refuses the repository, as another user's, there are none."""
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", errors="replace")
    return done.stdout.split("\0")[:-1]
