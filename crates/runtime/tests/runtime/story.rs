//! The host and the helper that every story runs through.

use std::collections::BTreeMap;

use sandtable_compiler::{Compiled, compile};
use sandtable_runtime::{
    ActionId, AgentId, AgentView, Fault, Host, HostCall, Program, Progress, Runtime, Spawn, Value,
};
use sandtable_sketch::CATALOG;

pub fn compiled(story: &str) -> Compiled {
    compile(&sandtable_sketch::sketch(&format!("{}\n{story}", CATALOG.replace('\n', " "))), None)
}

/// Writes down what it is asked, and panics if the runtime breaks its promises about actions.
#[derive(Clone)]
pub struct Stage {
    pub program: Program,
    pub tick: i32,
    pub lines: Vec<String>,
    pub actions: BTreeMap<ActionId, Work>,
    last_action: u64,
}

#[derive(Clone)]
pub struct Work {
    agent: AgentId,
    ticks_left: i32,
    fails: bool,
    is_suspended: bool,
    polled_on: i32,
}

impl Stage {
    fn note(&mut self, text: String) {
        self.lines.push(format!("{} {text}", self.tick));
    }

    fn set_suspended(&mut self, action: ActionId, is_suspended: bool) {
        let work = self.actions.get_mut(&action).expect("the action is running");
        assert_ne!(std::mem::replace(&mut work.is_suspended, is_suspended), is_suspended);
    }
}

impl Host for Stage {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let name = self.program.functions().nth(call.function).unwrap().to_owned();
        match name.as_str() {
            "Log" => self.note(self.program.print(&call.arguments[0])),
            "Tick" | "Liar" => return Ok(self.tick.into()),
            _ => return Err(Fault::new("it broke")),
        }
        Ok(Value::Null)
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        let [Value::Int(ticks_left @ 0..), Value::Bool(fails)] = *call.arguments else {
            return Err(Fault::new("it cannot start"));
        };
        assert!(std::mem::replace(&mut self.last_action, action.0) < action.0);
        let (agent, polled_on) = (call.agent, self.tick);
        self.actions
            .insert(action, Work { agent, ticks_left, fails, is_suspended: false, polled_on });
        self.note(format!("start#{}", action.0));
        Ok(())
    }

    fn poll(&mut self, agent: AgentId, action: ActionId) -> Progress {
        let work = self.actions.get_mut(&action).expect("the action is running");
        assert!(work.agent == agent && !work.is_suspended && work.polled_on < self.tick);
        (work.ticks_left, work.polled_on) = (work.ticks_left - 1, self.tick);
        if work.ticks_left > 0 {
            return Progress::Running;
        }
        if self.actions.remove(&action).unwrap().fails { Progress::Failed } else { Progress::Done }
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        assert_eq!(self.actions.remove(&action).expect("the action is running").agent, agent);
        self.note(format!("cancel#{}", action.0));
    }

    fn suspend(&mut self, _: AgentId, action: ActionId) {
        self.set_suspended(action, true);
        self.note(format!("suspend#{}", action.0));
    }

    fn resume(&mut self, _: AgentId, action: ActionId) {
        self.set_suspended(action, false);
        self.note(format!("resume#{}", action.0));
    }
}

#[derive(Clone)]
pub struct Run {
    pub runtime: Runtime,
    pub stage: Stage,
}

impl Run {
    pub fn empty(program: Program, seed: u64) -> Self {
        let runtime = Runtime::new(program.clone(), seed);
        let (lines, actions) = Default::default();
        Self { runtime, stage: Stage { program, tick: 0, lines, actions, last_action: 0 } }
    }

    /// One agent in `Main`, in a project that may have errors.
    pub fn broken(story: &str) -> Self {
        let mut run = Self::empty(compiled(story).program, 1);
        run.runtime.spawn(&Spawn::new("Main").name("main")).unwrap();
        run
    }

    #[track_caller]
    pub fn new(story: &str) -> Self {
        let compiled = compiled(story);
        assert_eq!(compiled.error_count(), 0, "{:#?}", compiled.problems);
        Self::broken(story)
    }

    /// Runs on, and gives what the host heard meanwhile.
    pub fn ticks(&mut self, count: u32) -> String {
        for _ in 0..count {
            self.stage.tick += 1;
            self.runtime.tick(&mut self.stage);
        }
        std::mem::take(&mut self.stage.lines).join(", ")
    }

    /// Runs on, and gives only what was logged, without the ticks.
    pub fn logs(&mut self, count: u32) -> Vec<String> {
        let heard = self.ticks(count);
        let texts = heard.split(", ").filter_map(|line| Some(line.split_once(' ')?.1));
        texts.filter(|text| !text.contains('#')).map(str::to_owned).collect()
    }

    pub fn main(&self) -> AgentView<'_> {
        self.runtime.agent(AgentId(1)).unwrap()
    }

    pub fn json(&self) -> String {
        serde_json::to_string(&self.runtime.snapshot()).unwrap()
    }
}

/// What the host hears in twelve ticks, each thing after its tick. No agent may stop.
#[track_caller]
pub fn check(story: &str, expected: &str) {
    let mut run = Run::new(story);
    let trace = run.ticks(12);
    assert_eq!(run.runtime.agents().find_map(AgentView::fault), None, "after: {trace}");
    assert_eq!(trace, expected);
}

/// What is logged in forty ticks, where the order matters and the ticks do not. No agent may stop.
#[track_caller]
pub fn check_logs(story: &str, expected: &str) {
    let mut run = Run::new(story);
    let logs = run.logs(40).join(" ");
    assert_eq!(run.runtime.agents().find_map(AgentView::fault), None, "after: {logs}");
    assert_eq!(logs, expected, "{story}");
}

/// As [`check`], but the first agent must stop, with this message.
#[track_caller]
pub fn check_stop(story: &str, expected: &str, message: &str) {
    let mut run = Run::broken(story);
    assert_eq!(run.ticks(12), expected);
    assert_eq!(run.main().fault().map(Fault::message), Some(message));
}

/// How each expression prints.
#[track_caller]
pub fn check_values(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        let mut run = Run::new(&format!(
            "global zero: int\nglobal big: int = 2147483647\nglobal nil: any\n[Log({expression})]"
        ));
        let trace = run.ticks(1);
        let fault = run.main().fault().map(|fault| format!("1 error: {}", fault.message()));
        assert_eq!(fault.unwrap_or(trace), format!("1 {expected}"), "{expression}");
    }
}
