import os
import signal

import numpy as np
import pytest

import glyphwise as gw
from glyphwise import cluster
from glyphwise.evaluation.comparison.cache import FitCache

distributed = pytest.importorskip("distributed", reason="Dask is not installed")


@pytest.fixture(scope="module")
def local():
    """Two worker processes on loopback, which are started again when they die."""
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        yield started


def test_a_cluster_gives_the_same_answers_even_if_a_worker_is_lost(
    local, digits, tmp_path, monkeypatch
):
    def answers(**options):
        grid = {"features": "hog", "classifiers": "default,svm,bagging(knn),tree", "folds": 3}
        found = gw.compare(digits[0][:60], digits[1][:60], **grid, **options)
        assert len(found.results) == 4
        return {result.method: result.answers.tolist() for result in found.results}

    address, put = local.scheduler_address, FitCache.put
    expected = answers()
    assert answers(cluster=address) == expected

    lost = local.workers[0].pid
    doomed = [lost]

    def lose_a_worker_at_the_first_result(*arguments):
        while doomed:
            os.kill(doomed.pop(), signal.SIGTERM)
        put(*arguments)

    monkeypatch.setattr(FitCache, "put", lose_a_worker_at_the_first_result)
    assert answers(cluster=address, cache=tmp_path) == expected
    assert local.workers[0].pid != lost


def test_an_item_that_kills_its_workers_fails_alone(local, monkeypatch):
    monkeypatch.setattr(local.scheduler, "allowed_failures", 0)

    def scale(shared, item):
        return shared["factor"].item() * item if item else os._exit(1)

    shared, address = {"factor": np.array(3)}, local.scheduler_address
    ((_, crash),) = cluster.map_cluster(scale, shared, [0], address)

    assert isinstance(crash, cluster.WorkerCrash)
    assert dict(cluster.map_cluster(scale, shared, [1, 2], address)) == {0: 3, 1: 6}


def test_workers_of_another_build_are_refused(local, monkeypatch):
    monkeypatch.setattr(cluster, "code_digest", lambda: "another build")

    with pytest.raises(gw.InputError, match="another build"):
        list(cluster.map_cluster(max, 1, [2], local.scheduler_address))
