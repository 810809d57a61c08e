"""The probe's training by autograd, which tests and benchmarks compare with the one that leaves out known results."""

import numpy as np
import torch

from genderlens.probing.adam import Adam
from genderlens.probing.mlp import Configuration, Training, build_mlp
from genderlens.probing.settings import ProbeSettings
from genderlens.storage import Array


def train_plainly(
    vectors: Array, feminine: Array, configuration: Configuration, settings: ProbeSettings, *, predict: Array
) -> Training:
    """Do what `train_mlp` does, with every unit of every layer computed at every step."""
    inputs, queries = (torch.tensor(each, dtype=torch.float32) for each in (vectors, predict))
    targets, predictions, losses = torch.tensor(feminine, dtype=torch.int64), [], []
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        network = build_mlp(inputs.shape[1], configuration)
        parameters = list(network.parameters())
        optimiser = Adam(parameters, configuration.learning_rate or settings.learning_rate)
        for _ in range(settings.epochs):
            total = 0.0
            for batch in torch.randperm(len(inputs)).split(settings.batch_size):
                loss = torch.nn.functional.cross_entropy(network(inputs[batch]), targets[batch])
                optimiser.step(torch.autograd.grad(loss, parameters))
                total += loss.item() * len(batch)
            losses.append(total / len(inputs))
            with torch.no_grad():
                predictions.append(network(queries).argmax(dim=1).numpy() == 1)
    return Training(np.array(predictions), losses)
