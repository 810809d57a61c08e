import numpy as np
import optuna
import pytest
import torch
from optuna.storages.journal import JournalFileBackend
from optuna.trial import TrialState
from torch import nn

from genderlens.errors import InputError
from genderlens.probing import sweep as sweeping
from genderlens.probing.adam import Adam
from genderlens.probing.mlp import Configuration, build_mlp, train_mlp
from genderlens.probing.probe import run_probe
from genderlens.probing.settings import ProbeSettings, SplitSettings
from genderlens.probing.splits import load_splits, make_splits, save_splits
from genderlens.probing.statistics import majority_accuracies, permutation_p_value, selected_accuracies
from genderlens.probing.sweep import grid, new_journal, run_sweep

SETTINGS = ProbeSettings(depths=[1, 2, 3], widths=[4, 8], nonlinearities=["tanh", "relu"], epochs=4, batch_size=50)
RATES = SETTINGS.model_copy(update={"other_learning_rates": [0.001, 0.1]})
TPE = RATES.model_copy(update={"sampler": "tpe", "trials": 14, "epochs": 9})
DEV = make_splits(80, SplitSettings())


def nouns(count, *, signal, seed):
    generator = np.random.default_rng(seed)
    feminine = generator.random(count) < 0.5
    vectors = generator.normal(size=(count, 6))
    vectors[:, 0] += signal * feminine
    return vectors, feminine


TRAINING, EVALUATION = nouns(100, signal=1, seed=0), nouns(80, signal=1, seed=1)


@pytest.fixture(scope="module")
def sweep():
    return run_sweep(TRAINING, EVALUATION, DEV, SETTINGS)


@pytest.fixture(scope="module")
def results():
    samplers = {"grid": SETTINGS, "rates": RATES, "tpe": TPE}
    return {name: run_probe(TRAINING, EVALUATION, DEV, settings) for name, settings in samplers.items()}


def test_depth_counts_weight_matrices():
    assert [type(layer) for layer in build_mlp(6, Configuration(1, 8, "tanh"))] == [nn.Linear]
    assert [type(layer) for layer in build_mlp(6, Configuration(2, 8, "tanh"))] == [nn.Linear, nn.Tanh, nn.Linear]


def test_splits_halve_the_nouns_and_survive_saving(tmp_path):
    assert DEV.sum(axis=1).tolist() == [40] * 10
    assert len({half.tobytes() for half in DEV}) == 10
    words = [f"w{number}" for number in range(80)]
    save_splits(tmp_path / "splits.json", words, DEV)
    np.testing.assert_array_equal(load_splits(tmp_path / "splits.json", words), DEV)


@pytest.mark.parametrize("split", [0, 4, 9])
def test_no_test_noun_affects_training_or_selection(sweep, split):
    """Replace a split's test nouns with wild vectors and the opposite labels."""
    test = ~DEV[split]
    vectors, feminine = (array.copy() for array in EVALUATION)
    vectors[test] = 100 * np.random.default_rng(2).normal(size=vectors[test].shape)
    feminine[test] ^= True
    before, after = sweep, run_sweep(TRAINING, (vectors, feminine), DEV, SETTINGS)

    assert after.selections[split] == before.selections[split]
    assert after.selections != before.selections  # the same nouns are dev nouns of other splits
    for configuration, trained in before.trainings.items():
        assert after.trainings[configuration].losses == trained.losses
        np.testing.assert_array_equal(
            after.trainings[configuration].predictions[:, ~test], trained.predictions[:, ~test]
        )


def test_sharing_trainings_selects_as_training_afresh_on_each_split_does(sweep):
    vectors, feminine = EVALUATION
    for half, selection in zip(DEV[:3], sweep.selections[:3], strict=True):
        best = (-1,)
        for configuration in grid(SETTINGS):
            trained = train_mlp(*TRAINING, configuration, SETTINGS, predict=vectors[half])
            for epoch, predictions in enumerate(trained.predictions, 1):
                if (accuracy := (predictions == feminine[half]).mean()) > best[0]:
                    best = (accuracy, configuration, epoch)
        assert (selection.dev_accuracy, selection.configuration, selection.epoch) == best


def test_each_split_has_a_study_of_the_papers_whole_grid():
    storage = optuna.storages.InMemoryStorage()
    run_sweep(TRAINING, EVALUATION, DEV, ProbeSettings(epochs=1), storage=storage)
    studies = [optuna.load_study(study_name=name, storage=storage) for name in optuna.get_all_study_names(storage)]
    assert [len({tuple(trial.params.values()) for trial in study.trials}) for study in studies] == [45] * 10


@pytest.mark.parametrize("name", ["grid", "rates", "tpe"])
def test_the_permutation_test_selects_as_optuna_does(results, name):
    result = results[name]
    accuracies = selected_accuracies(result.predictions.reshape(-1, 80), EVALUATION[1][None], DEV)
    assert accuracies[0].tolist() == [split["accuracy"] for split in result.splits]


def test_the_majority_class_is_scored_on_the_test_halves():
    feminine = np.array([True, True, True, False])
    dev = np.array([[True, True, False, False], [False, False, True, True]])
    assert majority_accuracies(feminine, dev).tolist() == [0.5, 1.0]


def test_p_values_hold_their_level_when_predictions_are_unrelated_to_gender():
    generator = np.random.default_rng(0)
    p_values = np.array(
        [
            permutation_p_value(
                generator.random((40, 80)) < 0.5, generator.random(80) < 0.45, DEV, permutations=39, seed=seed
            )
            for seed in range(300)
        ]
    )
    assert 0.01 < (p_values <= 0.05).mean() < 0.09
    assert 0.42 < (p_values <= 0.5).mean() < 0.58


def test_our_adam_takes_the_steps_of_torchs():
    generator = torch.Generator().manual_seed(0)
    ours = [torch.randn(shape, generator=generator) for shape in ((3, 4), (3,))]
    theirs = [parameter.clone() for parameter in ours]
    adam, reference = Adam(ours, 0.1), torch.optim.Adam(theirs, lr=0.1)
    for _ in range(5):
        for parameter in theirs:
            parameter.grad = torch.randn(parameter.shape, generator=generator)
        adam.step([parameter.grad for parameter in theirs])
        reference.step()
    torch.testing.assert_close(ours, theirs)


def test_optuna_reads_the_journal_which_replaces_a_stale_one(write):
    path = write("sweep.log", "stale\n")
    write("sweep.log.lock", "")
    with new_journal(path) as storage:
        sweep = run_sweep(TRAINING, EVALUATION, DEV[:2], SETTINGS, storage=storage)
    stored = optuna.storages.JournalStorage(JournalFileBackend(str(path)))
    for split, selection in enumerate(sweep.selections):
        study = optuna.load_study(study_name=f"split-{split}", storage=stored)
        assert (len(study.trials), study.best_value) == (12, selection.dev_accuracy)


def test_each_learning_rate_trains_as_it_would_alone():
    both = run_sweep(TRAINING, EVALUATION, DEV[:1], RATES).trainings
    assert len(both) == 24
    for rate in (0.1, 0.001):
        alone = run_sweep(TRAINING, EVALUATION, DEV[:1], SETTINGS.model_copy(update={"learning_rate": rate}))
        for configuration, trained in alone.trainings.items():
            assert both[configuration._replace(learning_rate=rate)].losses == trained.losses


def test_results_name_the_learning_rate_only_where_it_is_swept(results):
    plain, swept = results["grid"], results["rates"]
    assert plain.configurations[0]["name"] == "d1-w4-tanh"
    assert plain.configurations[0]["params"] == {"depth": 1, "width": 4, "nonlinearity": "tanh"}
    assert [each["name"] for each in swept.configurations[:2]] == ["d1-w4-tanh-lr0.1", "d1-w4-tanh-lr0.001"]
    assert swept.splits[0].keys() - plain.splits[0].keys() == {"learning_rate"}


def test_an_overflow_names_the_learning_rate_at_fault():
    with pytest.raises(InputError, match=r"other_learning_rates, at 1e\+30"):
        run_probe(TRAINING, EVALUATION, DEV[:1], SETTINGS.model_copy(update={"other_learning_rates": [1e30]}))


def search(evaluation=EVALUATION, dev=DEV[:2], settings=TPE, **options):
    """Return a sweep, and what became of each trial of its search."""
    storage = optuna.storages.InMemoryStorage()
    sweep = run_sweep(TRAINING, evaluation, dev, settings, storage=storage, **options)
    trials = optuna.load_study(study_name="search", storage=storage).trials
    return sweep, [(trial.params, trial.state, trial.intermediate_values) for trial in trials]


@pytest.fixture
def trained_epochs(monkeypatch):
    """The network of each epoch that is really trained."""
    networks, original = [], sweeping.epoch_predictions

    def counted(vectors, feminine, network, *rest):
        for epoch in original(vectors, feminine, network, *rest):
            networks.append(network)
            yield epoch

    monkeypatch.setattr(sweeping, "epoch_predictions", counted)
    return networks


def test_the_pool_of_tpe_knows_nothing_of_the_evaluation_nouns():
    sweep, trials = search()
    for evaluation in ((EVALUATION[0], ~EVALUATION[1]), (100 * nouns(80, signal=0, seed=5)[0], EVALUATION[1])):
        other, other_trials = search(evaluation, DEV[2:4])
        assert (list(other.trainings), other_trials) == (list(sweep.trainings), trials)
    assert 1 < len(sweep.trainings) <= TPE.trials == len(trials)
    for configuration, trained in sweep.trainings.items():
        assert trained.losses == train_mlp(*TRAINING, configuration, TPE, predict=EVALUATION[0]).losses


def test_the_splits_choose_among_the_trials_that_the_journal_does_not_show_as_pruned(tmp_path):
    with new_journal(tmp_path / "sweep.log") as storage:
        pool = list(run_sweep(TRAINING, EVALUATION, DEV[:2], TPE, storage=storage).trainings)
    stored = optuna.storages.JournalStorage(JournalFileBackend(str(tmp_path / "sweep.log")))
    searched, tried = (optuna.load_study(study_name=name, storage=stored).trials for name in ("search", "split-1"))
    ends = {(trial.state, trial.last_step) for trial in searched}
    assert {(TrialState.PRUNED, 1), (TrialState.COMPLETE, 9)} <= ends
    assert ends <= {(TrialState.PRUNED, 1), (TrialState.PRUNED, 3), (TrialState.COMPLETE, 9)}
    whole = {Configuration(**trial.params) for trial in searched if trial.state == TrialState.COMPLETE}
    assert {sweeping._network(each, TPE) for each in whole} == set(pool)
    assert [Configuration(**trial.params) for trial in tried] == pool


def test_pruning_saves_real_training(trained_epochs):
    sweep, trials = search(settings=TPE.model_copy(update={"pruner": "none"}))
    assert {state for _, state, _ in trials} == {TrialState.COMPLETE}
    assert (unpruned := len(trained_epochs)) == 2 * TPE.epochs * len(sweep.trainings)
    trained_epochs.clear()
    search()
    assert len(trained_epochs) < 0.7 * unpruned


@pytest.mark.parametrize("killed_at", [3, 9, 15])
def test_a_search_resumes_to_the_same_trials_and_repeats_no_training(tmp_path, trained_epochs, killed_at):
    def kill(done, _):
        if done == killed_at:
            raise KeyboardInterrupt

    sweep, trials = search()
    uninterrupted = list(trained_epochs)
    trained_epochs.clear()
    with pytest.raises(KeyboardInterrupt):
        search(checkpoints=tmp_path, progress=kill)
    resumed, resumed_trials = search(checkpoints=tmp_path)
    assert (resumed.selections, resumed_trials, trained_epochs) == (sweep.selections, trials, uninterrupted)


def test_tpe_needs_training_nouns_to_hold_out():
    with pytest.raises(InputError, match="only 4"):
        run_sweep(nouns(4, signal=1, seed=0), EVALUATION, DEV, TPE)
