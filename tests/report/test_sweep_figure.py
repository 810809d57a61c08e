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


def test_the_selected_networks_are_ringed_and_the_commonest_is_named():
    found = {(1, 4, "tanh"): (0.6, 0), (2, 4, "tanh"): (0.7, 3), (2, 4, "relu"): (0.8, 7)}
    configurations = [
        {"params": Configuration(*point).params, "metrics": {"accuracy": accuracy, "times_selected": times}}
        for point, (accuracy, times) in found.items()
    ]
    figure = sweep_figure("Spanish", configurations, 0.5)
    (rings,) = figure.axes[0].collections
    assert rings.get_offsets().tolist() == [[1, 0.8], [1, 0.7]]
    assert "■ 7×\n● 3×" in [text.get_text() for text in figure.axes[0].texts]
    assert figure.texts[-1].get_text() == "Selected most often: depth 2, width 4, relu (7 of 10 splits)"
