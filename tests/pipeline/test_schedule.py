from hypothesis import given
from hypothesis import strategies as st

from genderlens.execution.schedule import Schedule

PARENTS = {"count": set(), "smooth": {"count"}, "tag": set(), "embed": {"tag"}, "report": {"smooth", "embed"}}


def test_descendants_of_a_stale_stage_are_scheduled():
    assert Schedule(PARENTS, stale={"tag"}, threaded=(), cores=2).waiting == ["tag", "embed", "report"]


def test_a_threaded_stage_gets_every_core_only_when_alone():
    def started(stale):
        return list(Schedule(PARENTS, stale=stale, threaded={"smooth"}, cores=8).start())

    assert started({"smooth"}) == [("smooth", 8)]
    assert started({"smooth", "tag"}) == [("smooth", 4), ("tag", 1)]


def test_threaded_stages_with_no_other_work_take_turns_with_every_core():
    parents = {"smooth": set(), "baselines": set(), "bias": {"smooth", "baselines"}}
    schedule = Schedule(parents, stale=parents, threaded={"smooth", "baselines"}, cores=2)
    assert list(schedule.start()) == [("smooth", 2)]
    schedule.finish("smooth")
    assert list(schedule.start()) == [("baselines", 2)]


def test_a_failure_cancels_only_what_depends_on_it():
    schedule = Schedule(PARENTS, stale=PARENTS, threaded=(), cores=2)
    assert list(schedule.start()) == [("count", 1), ("tag", 1)]
    schedule.finish("count", failed=True)
    assert schedule.waiting == ["embed"]


@given(st.randoms(use_true_random=False), st.integers(1, 5))
def test_any_graph_runs_in_order_within_the_budget(generator, cores):
    parents = {f"s{n}": {f"s{m}" for m in range(n) if generator.random() < 0.3} for n in range(10)}
    schedule = Schedule(parents, stale=parents, threaded=generator.sample(list(parents), 3), cores=cores)
    finished = set()
    while True:
        assert all(parents[stage] <= finished and threads >= 1 for stage, threads in list(schedule.start()))
        assert sum(schedule.running.values()) <= cores
        if not schedule.running:
            break
        finished.add(stage := generator.choice(list(schedule.running)))
        schedule.finish(stage)
    assert finished == set(parents)
