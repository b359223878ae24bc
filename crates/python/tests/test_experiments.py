import concurrent.futures
import json
import pathlib
import pickle
import shutil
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


def kept_runs(path: pathlib.Path) -> int:
    return len(json.loads(path.read_text())["results"]["rows"])


def test_saving_replaces_a_file_of_the_users_only_by_force(sample, local, tmp_path):
    path = tmp_path / "mine.sandlab"
    path.write_text("mine")
    with pytest.raises(sandtable.Fault, match="force=True"):
        local.save(path)
    with pytest.raises(sandtable.Fault, match="force=True"):
        sample.run_experiment(EXPERIMENT, runs=1, out=path)
    assert path.read_text() == "mine"
    local.save(path, force=True)
    assert kept_runs(path) == len(local.rows)


def test_finished_runs_are_reused_and_never_dropped(sample, local, cluster, tmp_path):
    path = tmp_path / "r.sandlab"
    few = sample.run_experiment(EXPERIMENT, runs=2, out=path)
    with Client(cluster) as client:
        assert sample.run_experiment(EXPERIMENT, runs=RUNS, out=path, client=client).csv() == local.csv()
        with get_task_stream() as stream:
            assert sample.run_experiment(EXPERIMENT, runs=2, out=path, client=client).rows == few.rows
    assert not stream.data and kept_runs(path) == len(local.rows)
    few.save(path)
    assert [kept_runs(earlier) for earlier in (tmp_path / "r.earlier").iterdir()] == [len(local.rows)]


def test_a_cluster_is_not_sent_a_linked_file_that_no_run_needs(tmp_path):
    folder = shutil.copytree(pathlib.Path(__file__).parents[3] / "examples" / "shop", tmp_path / "shop")
    (tmp_path / "payroll").write_text("name,salary\nSECRET,1\n")
    (folder / "populations").mkdir(exist_ok=True)
    (folder / "populations" / "x.csv").symlink_to(tmp_path / "payroll")
    sent = pickle.dumps(sandtable.Project(folder))
    assert b"SECRET" not in sent and pickle.loads(sent).run_scenario("day", seconds=1).ticks > 0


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


def test_a_shadowed_scenario_is_told_of_and_a_text_level_has_no_quotes(tmp_path: pathlib.Path) -> None:
    scenario = 'Scenario(seconds: 1, agents: [(name: "a", behavior: "Main")])'
    factor = """(name: "word", vary: Constant(name: "WORD"), levels: ["'x'"])"""
    files = {
        "sandtable.ron": 'Project(format: 1, name: "T")',
        "behaviors/Main.ron": 'Behavior(name: "Main", variants: [(initial: "a", elements: [Node(id: "a")])])',
        "behaviors/g.ron": """Globals(constants: [(name: "WORD", type: "text", value: "'a'")])""",
        "assets/e.ron": f'Experiment(scenario: "s", runs: 1, factors: [{factor}])',
        "assets/s.ron": scenario,
        "assets/drafts/s.ron": scenario,
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    project = sandtable.Project(tmp_path)
    with pytest.warns(UserWarning, match="assets/drafts/s.ron"):
        project.run_scenario("s")
    with pytest.warns(UserWarning, match="assets/drafts/s.ron"):
        assert project.run_experiment("e").rows[0]["word"] == "x"
