"""Compiles LaTeX with the programs that Debian packages, and fails on anything that an author would have to mend."""

import re
import shutil
import subprocess

import pytest

from genderlens.report.latex.tables import PREAMBLE

_FAULT = re.compile(
    r"^(?:! |Overfull \\[hv]box|Missing character|.*Float too large|.*Warning: (?:Citation|Reference) .* undefined).*",
    re.MULTILINE,
)


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=300)


def require(*files, programs=("pdflatex", "bibtex", "pdftotext")):
    """Skip the test unless LaTeX is installed with these files."""
    if not all(map(shutil.which, programs)) or run(".", "kpsewhich", "booktabs.sty", *files).returncode:
        pytest.skip(f"needs {', '.join([*programs, 'booktabs.sty', *files])}")


def faults(path, *, engine="pdflatex", passes=2):
    """Compile a document, and return its errors, overfull boxes, lost characters and undefined citations."""
    options = ["-interaction=nonstopmode", "-no-shell-escape"]
    for number in range(1, passes + 1):
        done = run(path.parent, engine, *options, *([] if number == passes else ["-draftmode"]), path.name)
        if number == 1 and r"\bibliography{" in path.read_text("utf-8"):
            cited = run(path.parent, "bibtex", path.stem)
            # A year that is not known is left out, which BibTeX remarks on.
            assert cited.returncode == 0 and not re.search("Warning--(?!empty year)", cited.stdout), cited.stdout
    found = _FAULT.findall(path.with_suffix(".log").read_text("utf-8", "replace"))
    return found or ([done.stdout[-500:]] if done.returncode else [])


def document(folder, names, *, preamble=PREAMBLE, around="%s\n"):
    """Write a document that inputs these tables, each in the place of `%s`."""
    body = [around % rf"\input{{tables/{name}}}" for name in names]
    path = folder / "tables.tex"
    path.write_text("\n".join([*preamble, r"\begin{document}", *body, r"\end{document}"]), "utf-8")
    return path


def printed(path):
    """Return the text of a compiled document, as far as it lies on the paper."""
    return " ".join(run(path.parent, "pdftotext", "-raw", path.with_suffix(".pdf").name, "-").stdout.split())
