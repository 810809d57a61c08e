"""The choice of a device. No GPU is needed: these tests give torch's answers for one that is too old or too full."""

import numpy as np
import pytest
import torch
from scipy import sparse

from genderlens import gpu
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.errors import InputError, InputWarning
from genderlens.morphology.annotators.settings import StanzaSettings
from genderlens.morphology.annotators.stanza_annotator import uses_gpu

pytestmark = pytest.mark.filterwarnings("error::genderlens.errors.InputWarning")
TOO_OLD = "CUDA error: no kernel image is available for execution on the device"
PERIOD = sparse.csr_array(np.float32([[0, 9, 1], [9, 0, 4], [1, 4, 0]]))
COUNTS = Counts(["a", "b", "c"], [1970, 1971], np.full((2, 3), 10), [30, 30], [PERIOD, PERIOD])


@pytest.fixture
def machine(monkeypatch):
    def machine(*, driver=True, built=True, error=None, free=80e9):
        def ones(*shape, device):
            if error:
                raise RuntimeError(f"{error}\nCUDA kernel errors might be reported at some other call")
            return torch.zeros(shape)

        monkeypatch.setattr(gpu, "_has_driver", lambda: driver)
        monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: built)
        monkeypatch.setattr(torch, "ones", ones)
        monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (free, 80e9))

    return machine


def fit(device):
    return fit_smoothing(COUNTS, SmoothingSettings(dimensions=2, warm_up_steps=10, steps=10, device=device))[0].vectors


@pytest.mark.parametrize(
    ("state", "reason"),
    [
        ({"error": TOO_OLD}, rf"the GPU cannot run a kernel \({TOO_OLD}\)\. "),
        ({"built": False}, "this is the CPU build of torch"),
        ({"free": 5e8}, r"it needs about \d\.\d GB and the GPU has 0\.5 GB free"),
    ],
)
def test_auto_takes_the_cpu_and_says_why_once(machine, state, reason):
    machine(**state)
    with pytest.warns(InputWarning, match=f"The dynamic model runs on the CPU, as {reason}") as said:
        np.testing.assert_array_equal(fit("auto"), fit("cpu"))
    assert sum(each.category is InputWarning for each in said) == 1
    with pytest.warns(InputWarning, match=f"Stanza runs on the CPU, as {reason}"):
        assert not uses_gpu(StanzaSettings())


def test_auto_takes_a_gpu_that_works_and_says_nothing_where_there_is_none(machine):
    machine()
    assert uses_gpu(StanzaSettings()) and not uses_gpu(StanzaSettings(device="cpu"))
    machine(driver=False)
    assert not uses_gpu(StanzaSettings())


def test_cuda_is_never_replaced(machine):
    machine(free=0)
    assert uses_gpu(StanzaSettings(device="cuda"))
    machine(error=TOO_OLD)
    with pytest.raises(InputError, match=r"bias\.smoothing\.device is cuda, but the GPU cannot run a kernel"):
        fit("cuda")
