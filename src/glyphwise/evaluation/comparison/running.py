"""Put every method through every trial, on this machine's cores or on a cluster."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from glyphwise import progress
from glyphwise.classifiers.base import quietly
from glyphwise.classifiers.svm.solver import WHOLE_GRAM_ROWS
from glyphwise.cluster import WorkerCrash, map_cluster
from glyphwise.ensembles.specs import as_spec, members_of
from glyphwise.evaluation.comparison.cache import FitCache
from glyphwise.evaluation.comparison.fitting import Job, Outcome, run_job
from glyphwise.evaluation.comparison.grid import Method
from glyphwise.evaluation.comparison.material import prepare
from glyphwise.evaluation.comparison.splitting import Plan
from glyphwise.evaluation.comparison.study import Study
from glyphwise.grammar import Spec
from glyphwise.parallel import map_threads

Fit = tuple[int, Method]


def run_grid(
    study: Study, plan: Plan, methods: Sequence[Method], cache: FitCache | None, cluster: str | None
) -> tuple[dict[Method, list[Outcome | str]], int]:
    """Give each method's outcome or failure in each trial, and how many came from `cache`."""
    trials = range(len(plan.trials))
    fits = [(trial, method) for method in methods for trial in trials]
    done: dict[Fit, Outcome | str] = {
        fit: outcome for fit in fits if cache and (outcome := cache.get(*fit))
    }
    resumed, missing = len(done), [fit for fit in fits if fit not in done]
    jobs, material = _jobs(plan, missing), prepare(study, plan, (each for _, each in missing))

    with quietly(), progress.task("Comparing", len(missing)) as advance:

        def keep(job: Job, outcomes: Sequence[Outcome | str]) -> None:
            for method, outcome in zip(job.methods, outcomes, strict=True):
                done[job.trial, method] = outcome
                if cache and isinstance(outcome, Outcome):
                    cache.put(job.trial, method, outcome)
            advance(len(outcomes))

        if cluster is None:
            map_threads(lambda job: keep(job, run_job(material, job)), jobs)
        elif jobs:
            for at, found in map_cluster(run_job, material, jobs, cluster):
                if isinstance(found, WorkerCrash):
                    found = [str(found)] * len(jobs[at].methods)
                keep(jobs[at], found)
    return {method: [done[trial, method] for trial in trials] for method in methods}, resumed


def _jobs(plan: Plan, fits: Sequence[Fit]) -> list[Job]:
    """Put fits together if they can share a Gram matrix. The rest are each a job."""
    together = defaultdict(list)
    for trial, method in fits:
        is_small = len(plan.trials[trial].training) <= WHOLE_GRAM_ROWS
        shares = is_small and not method.is_default and _has_svm(as_spec(method.classifier))
        together[trial, replace(method, classifier="") if shares else method].append(method)
    return [Job(trial, tuple(methods)) for (trial, _), methods in together.items()]


def _has_svm(spec: Spec) -> bool:
    return spec.name == "svm" or any(map(_has_svm, members_of(spec)))
