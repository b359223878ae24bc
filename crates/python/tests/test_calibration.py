import concurrent.futures
import random
import time

import pytest
from distributed import Client, LocalCluster

import sandtable

FILES = {
    "sandtable.ron": 'Project(format: 2, name: "Gate")',
    "behaviors/catalog.ron": 'Catalog(predicates: [(name: "Threat", returns: "float")])',
    "behaviors/globals.ron": """Globals(
        constants: [(name: "NERVE", type: "float", value: "0.5")], variables: [(name: "fled", type: "bool")])""",
    "behaviors/Watch.ron": """Behavior(name: "Watch", variants: [(initial: "look",
        elements: [Node(id: "look", bindings: ["fled = Threat() > NERVE"], do: "Wait(9)")])])""",
    "assets/gate.ron": 'Scenario(seconds: 0.2, agents: [(name: "guard", count: 4, behavior: "Watch")])',
    "assets/flight.ron": """Experiment(scenario: "gate", runs: 50,
        measures: [(name: "fled", who: "guard", value: "fled", across: Mean,
            targets: [(is: Value(0.2), tolerance: 0.05)])],
        numbers: [(vary: Constant(name: "NERVE"), from: 0, to: 1)])""",
}


@pytest.fixture
def gate(tmp_path):
    for path, text in FILES.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    return sandtable.Project(tmp_path)


@pytest.fixture
def game():
    # A local class is sent to a cluster whole, so its workers need not import this file.
    class Game(sandtable.Host):
        def __init__(self, seed):
            self.dice = random.Random(seed)

        def call(self, agent, name, arguments):
            return self.dice.random()

    return Game


def test_an_experiment_drives_a_host_of_ones_own(gate, game):
    results = gate.run_experiment("flight", host=game)
    (score,) = results.scores
    assert score.distance == pytest.approx(0.3, abs=0.1) and not score.is_met
    assert gate.run_experiment("flight", host=game, jobs=2).rows == results.rows


def test_a_bug_in_a_host_reaches_the_caller(gate):
    class Broken(sandtable.Host):
        def call(self, agent, name, arguments):
            return 1 / 0

    with pytest.raises(ZeroDivisionError):
        gate.run_experiment("flight", host=lambda seed: Broken())


def test_a_calibration_finds_the_same_value_here_and_on_a_cluster(gate, game):
    fit = gate.calibrate("flight", host=game, runs=100)
    assert fit["met"] and fit["numbers"][0]["value"] == pytest.approx(0.8, abs=0.05)
    cluster = LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        assert gate.calibrate("flight", host=game, runs=100, client=client) == fit


def test_other_threads_go_on_during_a_run(sample):
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        run, turns = pool.submit(sample.run_scenario, "street", seconds=120), 0
        while not run.done():
            time.sleep(0.001)
            turns += 1
    assert run.result().ticks > 0 and turns > 20
