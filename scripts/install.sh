#!/bin/sh
# Brings .venv up to date for make, in the repository's root. It does nothing if nothing has changed.
#
#   PYTHON       The interpreter. Without it, that of a working .venv is kept, or else one is looked for on PATH.
#   TORCH        cpu for torch's build without CUDA, or cuda for the usual one. The choice is kept for later calls.
#   TORCH_INDEX  Where the CPU build comes from.
set -eu

fail() {
    echo "$*" >&2
    exit 2
}

# Prints the version and the path of the interpreter behind a command, if genderlens can be installed with it.
identify() {
    "$1" -c '
import ensurepip, os, sys, sysconfig
if not (3, 11) <= sys.version_info[:2] <= (3, 13) or sysconfig.get_config_var("Py_GIL_DISABLED"):
    sys.exit(1)
print("%d.%d" % sys.version_info[:2], os.path.realpath(sys._base_executable))
' 2> /dev/null
}

logged() {
    "$@" >> .venv/install.log 2>&1 || {
        tail -n 20 .venv/install.log >&2
        fail "The installation failed. .venv/install.log has all that pip said."
    }
}

needed="genderlens needs Python 3.11, 3.12 or 3.13 with its venv module (on Debian and Ubuntu, the package python3-venv)"
present=$(identify .venv/bin/python) || present=
if [ -n "${PYTHON:-}" ]; then
    chosen=$(identify "$PYTHON") || fail "$needed, and PYTHON=$PYTHON is $("$PYTHON" --version 2> /dev/null || echo 'not found')."
else
    chosen=$present
    for name in python3 python3.13 python3.12 python3.11 python; do
        [ -n "$chosen" ] || chosen=$(identify "$name") || true
    done
    [ -n "$chosen" ] || fail "$needed, and found none on PATH, where python3 is $(python3 --version 2> /dev/null || echo 'not found').
Install one, for example with 'brew install python@3.13' or 'conda create -n genderlens python=3.13', and run make again.
To name one that is not on PATH: make PYTHON=/path/to/python3.13"
fi
version=${chosen%% *}
python=${chosen#* }

torch=${TORCH:-$(cat .venv/.torch 2> /dev/null || echo cuda)}
[ "$torch" = cpu ] || [ "$torch" = cuda ] || fail "TORCH cannot be $torch. Set it to cpu or cuda."

# A .venv whose Python has since become another version no longer finds its own packages.
if [ "$chosen" != "$present" ] || [ ! -x .venv/bin/pip ] || [ ! -d ".venv/lib/python$version" ]; then
    if [ -f .venv/pyvenv.cfg ]; then
        echo "Rebuilding .venv with Python $version, as another Python made it or it is incomplete." >&2
        rm -rf .venv
    fi
    "$python" -m venv .venv
fi

wanted="$torch $(cat pyproject.toml constraints.txt | cksum)"
[ "$wanted" != "$(cat .venv/.installed 2> /dev/null)" ] || exit 0

echo "Installing into .venv with Python $version, which takes a few minutes (log: .venv/install.log)" >&2
rm -f .venv/.installed .venv/install.log
echo "$torch" > .venv/.torch
if [ "$(uname)" = Linux ]; then  # on macOS there is one build, which has no CUDA
    if [ "$torch" = cpu ]; then
        index=${TORCH_INDEX:-https://download.pytorch.org/whl/cpu}
        logged .venv/bin/pip install --no-deps --index-url "$index" "$(grep '^torch==' constraints.txt)+cpu"
    elif ! ls -d .venv/lib/*/site-packages/torch-*.dist-info > /dev/null 2>&1; then
        echo "torch brings about 3 GB of CUDA packages. Without an NVIDIA GPU, 'make TORCH=cpu' spares them." >&2
    elif [ -n "${TORCH:-}" ] && ls -d .venv/lib/*/site-packages/torch-*+cpu.dist-info > /dev/null 2>&1; then
        logged .venv/bin/pip uninstall --yes torch
    fi
fi
logged .venv/bin/pip install --constraint constraints.txt --editable '.[dev]'
.venv/bin/python -m compileall -q src
echo "$wanted" > .venv/.installed
