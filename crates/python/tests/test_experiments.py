import concurrent.futures
import time

import pytest
from distributed import Client, LocalCluster, get_task_stream

import sandtable

EXPERIMENT = "reactions"
RUNS = 12


@pytest.fixture(scope="module")
def local(sample):
    return sample.run_experiment(EXPERIMENT, runs=RUNS)


@pytest.fixture
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


def test_a_scenario_is_decided_by_its_seed(sample):
    first, again, other = (sample.run_scenario("office", seed=seed, seconds=5) for seed in (1, 1, 2))
    assert first == again and first.state_hash != other.state_hash
    assert (first.ticks, first.errors) == (150, []) and first.story


def test_a_wrong_name_is_told_with_the_right_one(sample):
    with pytest.raises(sandtable.Fault, match="Did you mean `office`"):
        sample.run_scenario("ofice")
    with pytest.raises(sandtable.Fault, match="runs"):
        sample.run_experiment(EXPERIMENT, runs=0)


def test_rows_have_numbers_and_do_not_depend_on_the_threads(sample, local):
    assert [row["seed"] for row in local.rows[:3]] == [1, 2, 3]
    assert isinstance(local.rows[0]["seconds"], float)
    assert list(local.rows[0]) == local.csv().splitlines()[0].split(",")
    assert sample.run_experiment(EXPERIMENT, runs=RUNS, jobs=1).rows == local.rows


def test_two_workers_give_the_local_results(sample, local, cluster, tmp_path):
    with Client(cluster) as client, get_task_stream() as stream:
        spread = sample.run_experiment(EXPERIMENT, runs=RUNS, client=client)
    assert len({task["worker"] for task in stream.data if "run_part" in task["key"]}) == 2
    local.save(tmp_path / "local.sandlab")
    spread.save(tmp_path / "spread.sandlab")
    assert (tmp_path / "spread.sandlab").read_text() == (tmp_path / "local.sandlab").read_text()


def test_so_they_do_when_one_is_stopped_part_way(sample, local, cluster):
    def finished_on(worker):
        return sum("run_part" in task.key for task in list(worker.has_what))

    with Client(cluster) as client, concurrent.futures.ThreadPoolExecutor() as pool:
        victim = next(iter(cluster.scheduler.workers.values()))
        pending = pool.submit(sample.run_experiment, EXPERIMENT, runs=RUNS, client=client)
        while finished_on(victim) == 0 and not pending.done():
            time.sleep(0.002)
        assert not pending.done()
        nanny = cluster.workers[victim.name]
        nanny.auto_restart = False
        nanny.process.process.kill()
        client.sync(nanny.close)
        assert pending.result().csv() == local.csv()
        assert victim.address not in cluster.scheduler.workers
