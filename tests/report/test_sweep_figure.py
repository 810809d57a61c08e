import numpy as np

from genderlens.probing.mlp import Configuration
from genderlens.studies.gender.report.figures import sweep_figure


def drawn(accuracies):
    """By the label of each panel, the places and heights of its markers."""
    configurations = [
        {"params": Configuration(*point).params, "metrics": {"accuracy": accuracy}}
        for point, accuracy in accuracies.items()
    ]
    return {
        axes.get_ylabel(): {
            (x, y) for line in axes.lines if line.get_marker() != "None" for x, y in line.get_xydata() if np.isfinite(y)
        }
        for axes in sweep_figure("es/forms/w2", configurations, 0.5).axes
    }


def test_one_learning_rate_has_one_panel():
    assert drawn({(1, 4, "tanh"): 0.6, (2, 4, "tanh"): 0.7}) == {"test accuracy": {(0, 0.6), (1, 0.7)}}


def test_a_sparse_pool_is_drawn_in_order_with_a_panel_per_learning_rate():
    assert drawn({(1, 8, "tanh", 0.001): 0.6, (2, 4, "relu", 0.1): 0.7, (3, 8, "relu", 0.001): 0.8}) == {
        "test accuracy, rate 0.1": {(1, 0.7)},
        "test accuracy, rate 0.001": {(4, 0.6), (6, 0.8)},
    }
