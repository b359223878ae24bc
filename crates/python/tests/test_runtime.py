import pickle

import pytest

import sandtable
from sandtable.replay import replay


class Shop(sandtable.Host):
    def __init__(self, **answers):
        self.answers = {"Hour": 9.0, "Stock": 9, "IsRaining": False, **answers}
        self.started = []

    def call(self, agent, name, arguments):
        answer = self.answers.get(name)
        return answer() if callable(answer) else answer

    def start(self, agent, action, name, arguments):
        self.started.append((name, *arguments))


def running(shop, host, ticks=30):
    runtime = sandtable.Runtime(shop.library)
    agent = runtime.spawn("KeepShop", individual=("townsfolk", 1))
    for _ in range(ticks):
        runtime.tick(host)
    return runtime, agent


def test_a_host_gets_typed_values_and_its_own_handles_back(shop):
    host = Shop(NextCustomer=sandtable.Handle(2**64 - 1))
    runtime, agent = running(shop, host)
    assert ("Serve", sandtable.Handle(2**64 - 1)) in host.started
    assert {it[1].name for it in host.started if it[0] == "WalkTo"} >= {"Counter"}
    assert (runtime.status(agent), runtime.fault(agent), runtime.agents) == ("running", None, [agent])
    assert runtime.stack(agent)[0][0] == "KeepShop"


def test_a_fault_stops_only_the_agent_and_a_bug_reaches_the_caller(shop):
    def refuse():
        raise sandtable.Fault("the clock is broken")

    runtime, agent = running(shop, Shop(Hour=refuse))
    assert runtime.status(agent) == "stopped"
    assert "the clock is broken" in runtime.fault(agent)
    with pytest.raises(ZeroDivisionError):
        running(shop, Shop(Hour=lambda: 1 / 0))
    with pytest.raises(TypeError, match="cannot hold a dict"):
        running(shop, Shop(Hour={}))


def test_a_host_cannot_tick_the_runtime_that_is_calling_it(shop):
    runtime, _ = running(shop, Shop())
    host = Shop(Hour=lambda: runtime.tick(host))
    with pytest.raises(RuntimeError):
        for _ in range(30):
            runtime.tick(host)


def test_globals_are_set_and_read_and_a_wrong_name_is_told(shop):
    runtime, agent = running(shop, Shop(), ticks=0)
    runtime.set_global(agent, "friendliness", 0.25)
    assert runtime.get_global(agent, "friendliness") == 0.25
    with pytest.raises(sandtable.Fault, match="no global `kindness`"):
        runtime.set_global(agent, "kindness", 1)
    with pytest.raises(sandtable.Fault, match="no population `elves`"):
        runtime.spawn("KeepShop", individual=("elves", 1))


def test_a_restored_run_goes_on_as_the_unbroken_one_and_its_trace_replays(shop):
    runtime, _ = running(shop, Shop())
    library = pickle.loads(pickle.dumps(shop.library))
    restored = sandtable.Runtime.restore(library, runtime.snapshot(), Shop())
    restored.start_trace()
    for _ in range(30):
        runtime.tick(Shop(IsRaining=True))
        restored.tick(Shop(IsRaining=True))
    assert restored.snapshot() == runtime.snapshot()
    trace = restored.stop_trace()
    replay(library, trace)
    with pytest.raises(sandtable.Fault, match="of the trace has"):
        replay(library, trace.replace('{"Float":"9"}', '{"Float":"23"}'))


def test_what_a_restore_loses_is_warned_of_and_listed(shop):
    runtime, agent = running(shop, Shop())
    snapshot = runtime.snapshot().replace('"friendliness"', '"kindness"')
    with pytest.warns(sandtable.LossWarning, match="agent 1: the global `kindness` is gone"):
        restored = sandtable.Runtime.restore(shop.library, snapshot, Shop())
    assert restored.losses == [sandtable.Loss(agent, None, "the global `kindness` is gone")]
