"""Ctrl-C ends the command even while it is in code that Python cannot interrupt."""

import signal
import subprocess
import sys
import time

import pytest

PROGRAM = """
import hashlib, signal, sys, time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from genderlens.studies.bias.direct.interrupts import exit_on_interrupt

def endless():
    print(flush=True)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)

def in_a_thread():
    ThreadPoolExecutor().submit(endless).result()

def in_python():
    print(flush=True)
    time.sleep(600)

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with exit_on_interrupt(Path("scratch")):
        globals()[sys.argv[1]]()
except KeyboardInterrupt:
    print("Stopped.", file=sys.stderr)
    if sys.argv[1] == "in_python":
        time.sleep(1)
        print("Went on.")
"""


@pytest.mark.parametrize("work", ["endless", "in_a_thread", "in_python"])
def test_the_process_is_ended_only_if_it_does_not_stop_by_itself(tmp_path, write, work):
    scratch = write("scratch/tokens", "")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", PROGRAM, work], cwd=tmp_path, **pipes) as process:
        try:
            process.stdout.readline()
            time.sleep(0.3)  # for it to get into the call
            process.send_signal(signal.SIGINT)
            printed, said = process.communicate(timeout=60)
        finally:
            process.kill()
    assert said == "Stopped.\n"
    if work == "in_python":
        assert printed == "Went on.\n"
    else:
        assert process.returncode == 1 and not scratch.exists()
