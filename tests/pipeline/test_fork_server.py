import os
import signal
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import psutil
import pytest

from genderlens.errors import GenderlensError
from genderlens.pipeline.fork_server import ForkServer
from support.study import alive, wait_until

PROGRAM = """
import os, signal, sys, time
from genderlens.pipeline.fork_server import serve

prepared = []

def prepare(request):
    prepared.append(request["do"])
    if request["do"] == "break the server":
        os._exit(7)
    return lambda: job(request["do"])

def job(do):
    print("año", os.getpid(), end="\\n" if do != "answer" else "", flush=True)
    if do == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if do == "wait":
        try:
            time.sleep(600)
        finally:
            print("tidied up", flush=True)
    prepared.append("a change that no other process sees")
    return prepared[:-1]

serve(prepare)
"""


@pytest.fixture
def forking(tmp_path, write, monkeypatch):
    write("program.py", PROGRAM)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with ForkServer(["program"], folder=tmp_path, log=tmp_path / "server.log") as server:
        yield server


def test_each_request_has_a_process_of_its_own_whose_death_harms_no_other(forking):
    lines = []
    assert forking.call({"do": "answer"}, lines.append) == ["answer"]
    assert forking.call({"do": "die"}, lines.append) is None
    assert forking.call({"do": "answer"}, lines.append) == ["answer", "die", "answer"]
    assert [line.split()[0] for line in lines] == ["año"] * 3 and len(set(lines)) == 3
    with pytest.raises(GenderlensError, match=r"stopped with status 7\. See .*server\.log"):
        forking.call({"do": "break the server"}, print)


@pytest.mark.parametrize("suspended", [False, True])
def test_closing_interrupts_the_requests_and_kills_one_that_takes_no_notice(forking, monkeypatch, suspended):
    monkeypatch.setattr("genderlens.pipeline.fork_server._GRACE_SECONDS", 0.2 if suspended else 60)
    lines = SimpleQueue()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(forking.call, {"do": "wait"}, lines.put)
        process = psutil.Process(int(lines.get(timeout=60).split()[1]))
        assert forking.call({"do": "answer"}, print) == ["wait", "answer"]
        if suspended:
            process.send_signal(signal.SIGSTOP)
        forking.close()
        assert waiting.result(60) is None
    wait_until(lambda: not alive([process]), "its process to end", 60)
    assert lines.empty() if suspended else lines.get_nowait() == "tidied up\n"
