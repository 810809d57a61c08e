"""The MLP's training leaves out arithmetic, and must still give the bits of autograd."""

import numpy as np
import pytest
import torch

from genderlens.probing import mlp
from genderlens.probing.adam import Adam
from genderlens.probing.mlp import Configuration, denormals_flushed, train_mlp
from genderlens.probing.passes import products
from genderlens.probing.passes.products import partial_product
from genderlens.probing.passes.saturation import ACTIVATIONS, batch_bounds, lasting_outputs
from genderlens.probing.settings import ProbeSettings
from genderlens.testing.plain_mlp import train_plainly


def embedded(count, seed):
    """Skip-gram vectors share a large mean, which is what saturates the networks."""
    generator = np.random.default_rng(seed)
    feminine = generator.random(count) < 0.45
    vectors = 0.1 * generator.normal(size=(count, 30)) + np.linspace(-0.8, 0.8, 30)
    vectors[:, 0] += 0.1 * feminine
    return vectors, feminine


TRAINING, QUERIES = embedded(229, 0), embedded(45, 1)[0]


def assert_trains_plainly(configuration, settings):
    with denormals_flushed():
        fast, plain = (each(*TRAINING, configuration, settings, predict=QUERIES) for each in (train_mlp, train_plainly))
    assert fast.losses == plain.losses
    np.testing.assert_array_equal(fast.predictions, plain.predictions)


@pytest.mark.parametrize("nonlinearity", ["tanh", "sigmoid", "relu"])
@pytest.mark.parametrize(("depth", "width", "batch_size"), [(1, 1, 64), (2, 1, 76), (3, 200, 64), (5, 75, 57)])
def test_training_gives_the_bits_of_autograd(depth, width, nonlinearity, batch_size):
    assert_trains_plainly(Configuration(depth, width, nonlinearity), ProbeSettings(epochs=6, batch_size=batch_size))


@pytest.mark.parametrize("nonlinearity", ["tanh", "relu"])
def test_a_network_whose_layers_are_dropped_ends_as_if_they_were_not(monkeypatch, nonlinearity):
    proofs = []
    monkeypatch.setattr(mlp, "lasting_outputs", lambda *given: proofs.append(lasting_outputs(*given)) or proofs[-1])
    assert_trains_plainly(Configuration(5, 100, nonlinearity, 0.5), ProbeSettings(epochs=35, batch_size=40))
    assert any(proofs)


@pytest.mark.parametrize("name", ["tanh", "sigmoid", "relu"])
def test_activations_are_flat_where_they_are_said_to_be(name):
    own, away = ACTIVATIONS[name], torch.cat([torch.zeros(1), torch.logspace(-6, 30, 1000)])
    for inputs, value in ((own.flat_below - away, own.floor), (own.flat_above + away, own.ceiling)):
        outputs = own.apply(inputs)
        assert (outputs == value).all()
        assert value == np.inf or not own.backward(torch.ones_like(outputs), outputs).any()


@pytest.mark.parametrize("spread", [0, 1e-6, 1])
def test_the_bounds_of_a_batch_hold_at_its_worst_corners(spread):
    generator = np.random.default_rng(0)
    weight, bias, low = (generator.normal(size=shape).astype(np.float32) for shape in ((50, 300), 50, 300))
    high = low + np.float32(spread)
    corners = np.where(np.concatenate([weight > 0, weight < 0]), high, low)
    found = torch.nn.functional.linear(*map(torch.from_numpy, (corners, weight, bias))).numpy()
    least, most = batch_bounds(weight, bias, low, high)
    assert ((least <= found) & (found <= most)).all()
    np.testing.assert_allclose([least, most], [found.min(axis=0), found.max(axis=0)], atol=0.05)


@pytest.mark.parametrize("steps", [1, 6, 200])
def test_no_weight_drifts_farther_than_its_bound(steps):
    generator, sizes = torch.Generator().manual_seed(0), torch.logspace(-12, 3, 500)
    optimiser = Adam([weights := torch.randn(500, generator=generator)], 0.1)
    for _ in range(steps):
        optimiser.step([sizes * torch.randn(500, generator=generator)])
    before, (bound,) = weights.clone(), optimiser.drifts(1)
    for _ in range(400):
        optimiser.step([torch.zeros(500)])
    assert 0.03 < ((weights - before).abs() / bound).max() <= 1


def test_a_layer_is_not_finished_if_any_noun_or_any_drift_could_wake_it():
    parameters = [torch.tensor([[1.0], [-1.0]]), torch.tensor([20.0, -20.0]), torch.ones(3, 2), torch.zeros(3)]

    def prove(last_noun, drift):
        drifts = [torch.full_like(each, drift) for each in parameters]
        return lasting_outputs(parameters, drifts, ACTIVATIONS["tanh"], torch.tensor([[1.0]] * 300 + [[last_noun]]))

    layers, outputs = prove(-5, 0.5)
    assert (layers, outputs.tolist()) == (1, [1, -1])
    assert prove(-15, 0) is prove(-50, 0) is prove(-5, 1) is None


@pytest.mark.parametrize("orders", ["CF", "CC", "FC"])
@pytest.mark.parametrize("share", [0, 0.1, 0.4, 1])
def test_a_part_of_a_product_has_the_bits_of_the_whole(orders, share):
    generator = np.random.default_rng(0)
    rows, terms, columns = (generator.random(size) < share for size in (104, 300, 200))
    left, right, bias = (torch.tensor(generator.normal(size=shape)).float() for shape in ((104, 300), (300, 200), 200))
    left *= torch.from_numpy(terms)
    left, right = (m if order == "C" else m.T.contiguous().T for m, order in zip((left, right), orders, strict=True))
    part = partial_product(left.numpy(), right.numpy(), bias.numpy(), rows=rows, terms=terms, columns=columns)
    found = part.whole(104, np.zeros(200, np.float32))
    np.testing.assert_array_equal(found[rows][:, columns], torch.addmm(bias, left, right).numpy()[rows][:, columns])


def test_a_library_that_rounds_parts_differently_gets_the_whole_product(monkeypatch):
    multiply = products._multiply
    monkeypatch.setattr(products, "_multiply", lambda *given: (part := multiply(*given)) * (1 + 1e-3 / part.numel()))
    left, right = np.ones((7, 41), np.float32), np.ones((41, 53), np.float32)
    assert partial_product(left, right, columns=np.arange(53) < 3).values.shape == (7, 53)
