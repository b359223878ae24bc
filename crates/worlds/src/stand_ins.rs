//! The world of a scenario that has no map: the project's stand-ins, and nothing else.

use std::collections::BTreeMap;

use sandtable_compiler::Compiled;
use sandtable_rehearsal::scenario::{ScenarioState, Script};
use sandtable_rehearsal::{
    Launch, LogEntries, MappedCall, MappedWorld, ScenarioWorld, Started, World, run_events,
};
use sandtable_runtime::{
    ActionId, AgentId, Fault, Host, HostCall, Program, Progress, Runtime, Value,
};
use serde::Serialize;

#[derive(Clone)]
pub(crate) struct StandInWorld {
    pub scenario: ScenarioState,
    clock: Clock,
    is_night: bool,
}

/// What stand-ins can be mapped to without a map, which is only the sandbox's `Wait`.
#[derive(Clone)]
struct Clock {
    tick: u64,
    tick_seconds: f64,
    waits: BTreeMap<ActionId, Wait>,
}

#[derive(Clone)]
struct Wait {
    seconds: f64,
    ticks: u32,
    is_suspended: bool,
    progress: Progress,
}

pub(crate) fn start(launch: Launch) -> Started {
    let Launch { compiled, path, scenario, seed, .. } = launch;
    let (script, checker) = Script::read(&compiled.symbols, None, (path, scenario), seed);
    launch.refuse_errors(checker.problems)?;
    launch.begin(StandInWorld { is_night: scenario.night, ..StandInWorld::new(script, compiled) })
}

impl StandInWorld {
    pub fn new(script: Script, compiled: &Compiled) -> Self {
        let tick_seconds = 1.0 / f64::from(compiled.program.ticks_per_second());
        let clock = Clock { tick: 0, tick_seconds, waits: BTreeMap::new() };
        Self { scenario: ScenarioState::new(script, compiled), clock, is_night: false }
    }

    fn set_suspended(&mut self, action: ActionId, is_suspended: bool) {
        self.scenario.stand_in_host.set_suspended(action, is_suspended);
        self.clock.waits.entry(action).and_modify(|wait| wait.is_suspended = is_suspended);
    }
}

impl World for StandInWorld {
    fn step(&mut self, runtime: &mut Runtime) -> LogEntries {
        self.clock.step();
        self.scenario.stand_in_host.step(runtime, &mut self.clock);
        self.scenario.log_stand_ins();
        run_events(self, runtime);
        std::mem::take(&mut self.scenario.log_entries)
    }

    fn ask(&self, call: HostCall) -> Result<Value, Fault> {
        self.scenario.stand_in_host.ask(call, &self.clock)
    }

    fn adopt(&mut self, _: &Program, edited: &dyn World) {
        self.scenario.adopt(edited.scenario());
    }

    /// It is written as a sandbox with nothing on its map, since stored recordings and results hold the hash of that text.
    fn write_state(&self, out: &mut Vec<u8>) {
        let Self { scenario, clock: Clock { tick, tick_seconds, waits }, is_night } = self;
        let wait = |(action, Wait { seconds, ticks, is_suspended, progress }): (
            &ActionId,
            &Wait,
        )| {
            let (action, seconds, progress) = (action.0, json(seconds), json(progress));
            format!(
                r#""{action}":{{"doer":null,"activity":{{"Wait":{{"seconds":{seconds}}}}},"is_suspended":{is_suspended},"progress":{progress},"ticks":{ticks},"owed_ticks":0,"is_repeated":false}}"#
            )
        };
        let waits = waits.iter().map(wait).collect::<Vec<_>>().join(",");
        let members = match scenario.members.is_empty() {
            true => String::new(),
            false => format!(r#","bodiless":{}"#, json(&scenario.members)),
        };
        let (fields, tick_seconds, triggered) =
            (json(scenario), json(tick_seconds), json(&scenario.triggered));
        let fields = &fields[1..fields.len() - 1];
        let state = format!(
            r#"{{"site":[[],[],[],[]],"bodies":[],"grenades":[],"clouds":[],"shots":[],"blasts":[],"noises":[],"player":null,"is_night":{is_night},{fields}{members},"tick":{tick},"tick_seconds":{tick_seconds},"running":{{{waits}}},"fresh_noises":[],"grenades_thrown":0,"falling":[],"triggered":{triggered}}}"#
        );
        out.extend(state.as_bytes());
    }

    fn scenario(&self) -> Option<&ScenarioState> {
        Some(&self.scenario)
    }

    fn scenario_mut(&mut self) -> Option<&mut ScenarioState> {
        Some(&mut self.scenario)
    }

    fn mapped_world(&self) -> &dyn MappedWorld {
        &self.clock
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a world's state is plain data")
}

impl ScenarioWorld for StandInWorld {
    fn scenario_state(&mut self) -> &mut ScenarioState {
        &mut self.scenario
    }
}

impl Host for StandInWorld {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let answer = self.scenario.stand_in_host.call(call, &mut self.clock);
        self.scenario.log_stand_ins();
        answer
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        let started = self.scenario.stand_in_host.start(action, call, &mut self.clock);
        self.scenario.log_stand_ins();
        started
    }

    fn poll(&mut self, _: AgentId, action: ActionId) -> Progress {
        self.scenario.stand_in_host.poll(action).unwrap_or(Progress::Failed)
    }

    fn cancel(&mut self, _: AgentId, action: ActionId) {
        self.scenario.stand_in_host.cancel(action);
        self.clock.forget(action);
    }

    fn suspend(&mut self, _: AgentId, action: ActionId) {
        self.set_suspended(action, true);
    }

    fn resume(&mut self, _: AgentId, action: ActionId) {
        self.set_suspended(action, false);
    }
}

impl Clock {
    fn step(&mut self) {
        self.tick += 1;
        let is_running =
            |wait: &&mut Wait| !wait.is_suspended && wait.progress == Progress::Running;
        for wait in self.waits.values_mut().filter(is_running) {
            wait.ticks = wait.ticks.saturating_add(1);
            // Half a tick's allowance, so that a duration ends on the tick nearest to it.
            if f64::from(wait.ticks) * self.tick_seconds + self.tick_seconds / 2.0 > wait.seconds {
                wait.progress = Progress::Done;
            }
        }
    }
}

fn no_body() -> Fault {
    Fault::new("this agent has no body, as the scenario has no map")
}

impl MappedWorld for Clock {
    fn ask(&self, _: MappedCall) -> Result<Value, Fault> {
        Err(no_body())
    }

    fn act(&mut self, _: MappedCall) -> Result<(), Fault> {
        Err(no_body())
    }

    fn start(&mut self, action: ActionId, call: MappedCall) -> Result<(), Fault> {
        if call.function.name != "Wait" {
            return Err(no_body());
        }
        let seconds = call.arguments.first().and_then(Value::as_float).filter(|it| it.is_finite());
        let seconds = seconds.ok_or_else(|| Fault::new("argument 1 must be an ordinary number"))?;
        let wait = Wait { seconds, ticks: 0, is_suspended: false, progress: Progress::Running };
        self.waits.insert(action, wait);
        Ok(())
    }

    fn progress(&self, action: ActionId) -> (Progress, Option<String>) {
        (self.waits.get(&action).map_or(Progress::Failed, |wait| wait.progress), None)
    }

    fn forget(&mut self, action: ActionId) {
        self.waits.remove(&action);
    }
}
