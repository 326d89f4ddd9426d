import io

import pytest
from batch_inputs import save

from glyphwise.batches import Batch, machines

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def address():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        yield cluster.scheduler_address


@pytest.mark.parametrize("workers_have_the_files", [True, False])
def test_a_cluster_gives_what_this_machine_gives(
    tmp_path, monkeypatch, address, workers_have_the_files
):
    save(tmp_path / "a.png", "27")
    (tmp_path / "b.png").write_bytes(save(tmp_path / "b.png", "22").read_bytes()[:300])
    (tmp_path / "c.png").touch()
    save(tmp_path / "d.pdf", "72", "277", "727")
    sent, cut_out = [], machines._cut_out
    monkeypatch.setattr(machines, "_cut_out", lambda page: sent.append(page) or cut_out(page))
    monkeypatch.setattr(machines, "_PAGES_A_ROUND", 4)
    if not workers_have_the_files:
        monkeypatch.setattr(machines, "_stamp", lambda path: None)
    here, there = io.BytesIO(), io.BytesIO()

    local = Batch(tmp_path, here, "json").run()
    remote = Batch(tmp_path, there, "json", cluster=address).run()

    assert (remote.pages, len(remote.faults)) == (4, 2)
    assert there.getvalue() == here.getvalue()
    assert list(map(str, remote.faults)) == list(map(str, local.faults))
    assert len(sent) == (0 if workers_have_the_files else 3)
