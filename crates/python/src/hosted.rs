//! Runs of an experiment in which the user's own host takes the place of the project's stand-ins.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use sandtable_compiler::Compiled;
use sandtable_lab::{Batch, Worlds};
use sandtable_model::{Place, Problem, Project};
use sandtable_rehearsal::scenario::{ScenarioState, is_mapless};
use sandtable_rehearsal::{Launch, LogEntries, Started, World};
use sandtable_runtime::{
    ActionId, AgentId, Fault, Host, HostCall, Program, Progress, Runtime, Value,
};
use sandtable_worlds::FACTORY;

use crate::host::PythonHost;

/// What the runs of one call share.
pub struct Hosting {
    /// Makes a host from a run's seed. With none, the project's own worlds play.
    make_host: Option<Py<PyAny>>,
    pub batch: Batch,
    /// The first exception that is no `Fault`. It cancels the batch.
    exception: Mutex<Option<PyErr>>,
}

impl Hosting {
    pub fn new(make_host: Option<Py<PyAny>>, batch: Batch) -> Arc<Self> {
        Arc::new(Self { make_host, batch, exception: Mutex::default() })
    }

    /// Raises the exception that a host has met, if any has.
    pub fn check(&self) -> PyResult<()> {
        self.exception.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }

    fn attempt<T>(&self, work: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        let keep = |error| {
            self.exception.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
            self.batch.cancel();
        };
        Python::attach(work).map_err(keep).ok()
    }
}

#[derive(Clone, Copy)]
pub struct HostedWorlds<'a>(pub &'a Arc<Hosting>);

impl Worlds for HostedWorlds<'_> {
    fn compile(self, project: &Project) -> Compiled {
        FACTORY.compile(project)
    }

    fn start(self, launch: Launch) -> Started {
        let Some(make_host) = &self.0.make_host else { return FACTORY.start(launch) };
        let refusal = |cause, remedy| {
            vec![Problem::error("scenario", Place::file(launch.path), cause, remedy)]
        };
        if !is_mapless(&launch.compiled.symbols, launch.scenario) {
            return Err(refusal(
                "a host of your own needs a scenario with no map",
                "Choose one that has none.",
            ));
        }
        let host = self
            .0
            .attempt(|py| make_host.call1(py, (launch.seed,)))
            .ok_or_else(|| refusal("its host could not be made", "See the exception."))?;
        let (program, mut run) = (launch.compiled.program.clone(), FACTORY.start(launch)?);
        run.world = Box::new(HostedWorld {
            script: run.world,
            host: Arc::new(host),
            program,
            hosting: self.0.clone(),
        });
        Ok(run)
    }
}

/// An experiment never goes back in a run, so the host need not be copied with it.
#[derive(Clone)]
struct HostedWorld {
    /// The world that brings the agents on, and plays the scenario's events.
    script: Box<dyn World>,
    host: Arc<Py<PyAny>>,
    program: Program,
    hosting: Arc<Hosting>,
}

impl HostedWorld {
    fn serve<T>(&self, work: impl FnOnce(&mut PythonHost) -> T) -> Result<T, Fault> {
        let served = self
            .hosting
            .attempt(|py| PythonHost::serve(self.host.bind(py), self.program.code(), work));
        served.ok_or_else(|| Fault::new("the host raised an exception"))
    }
}

impl World for HostedWorld {
    fn step(&mut self, runtime: &mut Runtime) -> LogEntries {
        let seconds = 1.0 / f64::from(self.program.ticks_per_second());
        self.hosting.attempt(|py| {
            self.host
                .bind(py)
                .getattr_opt("after_tick")?
                .map_or(Ok(()), |method| method.call1((seconds,)).map(drop))
        });
        self.script.step(runtime)
    }

    fn ask(&self, call: HostCall) -> Result<Value, Fault> {
        self.serve(|host| host.call(call))?
    }

    fn adopt(&mut self, program: &Program, edited: &dyn World) {
        self.program = program.clone();
        self.script.adopt(program, edited);
    }

    fn write_state(&self, out: &mut Vec<u8>) {
        self.script.write_state(out);
    }

    fn scenario(&self) -> Option<&ScenarioState> {
        self.script.scenario()
    }

    fn scenario_mut(&mut self) -> Option<&mut ScenarioState> {
        self.script.scenario_mut()
    }
}

impl Host for HostedWorld {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        self.ask(call)
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        self.serve(|host| host.start(action, call))?
    }

    fn poll_after(&mut self, agent: AgentId, action: ActionId, seconds: f64) -> Progress {
        self.serve(|host| host.poll_after(agent, action, seconds)).unwrap_or(Progress::Running)
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        let _ = self.serve(|host| host.cancel(agent, action));
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        let _ = self.serve(|host| host.suspend(agent, action));
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        let _ = self.serve(|host| host.resume(agent, action));
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        let _ = self.serve(|host| host.agent_created(agent, name));
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        let _ = self.serve(|host| host.agent_destroyed(agent));
    }
}
