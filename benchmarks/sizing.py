"""Estimates the work in the profile `paper`, by the rates that runs estimate their cost from."""

from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from genderlens.studies.bias.cost import corpus_cost
from genderlens.studies.gender.cost import gender_seconds
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request, edited_params

THREADS = 8
WORKERS = (4, 16, 64)


def main() -> None:
    with TemporaryDirectory() as folder:
        workspace = open_workspace(Path(folder))
        params, catalogue = edited_params(workspace, Request("paper")).validated(), workspace.catalogue()
    gender = params.gender
    jobs = defaultdict(list)  # in seconds of one worker
    shared = defaultdict(float)
    for code in gender.corpora:
        seconds = gender_seconds(gender, catalogue, code)
        weights = [window + 1 for window in gender.windows] * len(gender.conditions)
        jobs["Extraction"].append(seconds["extraction"])
        shared["Annotation"] += seconds["annotation"]
        jobs["Labels and leaks"].append(seconds["labels and leaks"])
        jobs["Skip-gram"] += [seconds["embeddings"] * weight / sum(weights) / THREADS for weight in weights]
        jobs["Sweeps"] += [seconds["probes"] / len(weights)] * len(weights)
    for name in (params.bias.corpus, *params.bias.others):
        cost = corpus_cost(params.bias.of(name), catalogue.datasets[name])
        shared["Counting"] += cost.seconds["counting"]
        jobs["Dynamic fits"].append(cost.seconds["dynamic fits"] / THREADS)
    print(
        f"| Hours, on workers of {THREADS} cores | Jobs | Longest job | {' | '.join(f'{n} workers' for n in WORKERS)} |"
    )
    print("| --- " * (3 + len(WORKERS)) + "|")
    for step in ("Extraction", "Annotation", "Labels and leaks", "Skip-gram", "Sweeps", "Counting", "Dynamic fits"):
        own, longest = jobs[step], max(jobs[step], default=0)
        hours = (f"{max(longest, (sum(own) + shared[step]) / workers) / 3600:.1f}" for workers in WORKERS)
        print(f"| {step} | {len(own) or 'shards'} | {f'{longest / 3600:.1f}' if own else ''} | {' | '.join(hours)} |")


if __name__ == "__main__":
    main()
