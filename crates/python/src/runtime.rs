//! Libraries and runs. `_native.pyi` documents them.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sandtable_attach::Editor;
use sandtable_runtime::{
    self as runtime, AgentId, AgentView, Program, Snapshot, Spawn, Status, Value,
};

use crate::host::PythonHost;
use crate::values::{self, from_python, to_python};
use crate::{Fault, raised};

pyo3::import_exception!(sandtable._values, LossWarning);

#[pyclass(frozen, module = "sandtable")]
pub struct Library(pub Program);

#[pymethods]
impl Library {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        Program::from_json(json).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        Self::new(&sandtable_model::read_text(&path).map_err(|it| Fault::new_err(it.to_string()))?)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }

    fn require(&self, signatures: Vec<String>) -> PyResult<()> {
        self.0.bind(&signatures).map(drop).map_err(raised)
    }

    #[getter]
    fn signatures(&self) -> Vec<String> {
        self.0.signatures().collect()
    }

    #[getter]
    fn behaviors(&self) -> Vec<&str> {
        self.0.code().authored_behaviors().collect()
    }

    #[getter]
    fn ticks_per_second(&self) -> u32 {
        self.0.ticks_per_second()
    }

    #[getter]
    fn checksum(&self) -> &str {
        self.0.checksum()
    }

    /// The value at a position of an enum that has this name, for the runner of traces.
    fn _position(&self, of: &str, name: &str) -> Option<usize> {
        self.0.code().enums.iter().find(|it| it.name == of)?.values.iter().position(|it| it == name)
    }
}

#[pyclass(module = "sandtable")]
pub struct Runtime(runtime::Runtime);

impl Runtime {
    fn view(&self, agent: u32) -> PyResult<AgentView<'_>> {
        self.0
            .agent(AgentId(agent))
            .ok_or_else(|| Fault::new_err(format!("there is no agent {agent}")))
    }

    /// Its arguments are `first`, and then `others`.
    fn command(
        &mut self,
        name: &str,
        mut first: Vec<Value>,
        others: &[Bound<PyAny>],
        host: Option<&Bound<PyAny>>,
    ) -> PyResult<()> {
        let program = self.0.program().clone();
        for other in others {
            first.push(from_python(program.code(), other)?);
        }
        match host {
            Some(host) => PythonHost::serve(host, program.code(), |host| {
                self.0.command(name, &first, Some(host))
            })?,
            None => self.0.command(name, &first, None),
        }
        .map_err(raised)
    }

    fn hosted(
        &mut self,
        host: &Bound<PyAny>,
        work: impl FnOnce(&mut runtime::Runtime, &mut PythonHost),
    ) -> PyResult<()> {
        let program = self.0.program().clone();
        PythonHost::serve(host, program.code(), |host| work(&mut self.0, host))
    }
}

#[pymethods]
impl Runtime {
    #[new]
    #[pyo3(signature = (library, seed = 1))]
    fn new(library: &Library, seed: u64) -> Self {
        Self(runtime::Runtime::new(library.0.clone(), seed))
    }

    #[staticmethod]
    fn restore(library: &Library, snapshot: &str, host: &Bound<PyAny>) -> PyResult<Self> {
        let snapshot = Snapshot::from_json(snapshot).map_err(raised)?;
        let restore =
            |host: &mut PythonHost| runtime::Runtime::restore(library.0.clone(), &snapshot, host);
        let (restored, _) = PythonHost::serve(host, library.0.code(), restore)?.map_err(raised)?;
        if let [first, others @ ..] = restored.losses() {
            let more = match others.len() {
                0 => String::new(),
                count => format!("; the runtime's `losses` has {count} more"),
            };
            let warning = format!("the snapshot was not restored whole: {first}{more}");
            let category = host.py().get_type::<LossWarning>();
            host.py().import("warnings")?.call_method1("warn", (warning, category))?;
        }
        Ok(Self(restored))
    }

    #[getter]
    fn losses<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let class = py.import("sandtable._values")?.getattr("Loss")?;
        let convert = |loss: &runtime::Loss| {
            let agent = loss.agent.map(|agent| values::agent(py, agent)).transpose()?;
            class.call1((agent, loss.restart.as_deref(), &loss.message))
        };
        self.0.losses().iter().map(convert).collect()
    }

    #[pyo3(signature = (behavior, arguments = Vec::new(), *, name = None, individual = None, globals = None, frequency = 0, priority = 0))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
    fn spawn<'py>(
        &mut self,
        py: Python<'py>,
        behavior: &str,
        arguments: Vec<Bound<PyAny>>,
        name: Option<&str>,
        individual: Option<(String, u32)>,
        globals: Option<Bound<PyDict>>,
        frequency: i32,
        priority: i32,
    ) -> PyResult<Bound<'py, PyAny>> {
        let code = self.0.program().code();
        let arguments =
            arguments.iter().map(|it| from_python(code, it)).collect::<PyResult<_>>()?;
        let mut spawn =
            Spawn::new(behavior).arguments(arguments).frequency(frequency).priority(priority);
        if let Some(name) = name {
            spawn = spawn.name(name);
        }
        if let Some((population, number)) = individual {
            spawn = spawn.individual(&population, number);
        }
        for (name, value) in globals.into_iter().flatten() {
            spawn = spawn.global(&name.extract::<String>()?, from_python(code, &value)?);
        }
        values::agent(py, self.0.spawn(&spawn).map_err(raised)?)
    }

    fn tick(&mut self, host: &Bound<PyAny>) -> PyResult<()> {
        // An edit that the editor pushes may number the enums anew, so the host is made again after it.
        let mut may_tick = false;
        self.hosted(host, |runtime, host| may_tick = runtime.serve_editor(host))?;
        self.hosted(host, |runtime, host| {
            if may_tick {
                runtime.tick_traced(host, &mut ());
            }
        })
    }

    fn advance(&mut self, seconds: f64, host: &Bound<PyAny>) -> PyResult<u32> {
        let ticks = self.0.ticks_due(seconds).map_err(raised)?;
        (0..ticks).try_for_each(|_| self.tick(host)).map(|()| ticks)
    }

    fn tick_agent(&mut self, agent: u32, host: &Bound<PyAny>) -> PyResult<()> {
        self.command("TickAgent", vec![AgentId(agent).into()], &[], Some(host))
    }

    fn reload<'py>(
        &mut self,
        library: &Library,
        host: &Bound<'py, PyAny>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        PythonHost::serve(host, library.0.code(), |host| {
            self.0.reload(library.0.clone(), host).map(drop)
        })?
        .map_err(raised)?;
        self.losses(host.py())
    }

    #[pyo3(signature = (to, kind, data = None))]
    fn send_message<'py>(
        &mut self,
        to: &Bound<'py, PyAny>,
        kind: Bound<'py, PyAny>,
        data: Option<Bound<'py, PyAny>>,
    ) -> PyResult<()> {
        let receiver = to
            .extract::<String>()
            .map(Value::from)
            .or_else(|_| to.extract().map(|id| AgentId(id).into()))?;
        self.command(
            "SendMessage",
            vec![receiver],
            &[kind, data.unwrap_or_else(|| to.py().None().into_bound(to.py()))],
            None,
        )
    }

    fn get_shared<'py>(
        &self,
        py: Python<'py>,
        group: &str,
        name: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.0.program().code(), &self.0.shared(group, name).map_err(raised)?)
    }

    fn set_shared(&mut self, group: &str, name: &str, value: Bound<PyAny>) -> PyResult<()> {
        self.command("SetShared", vec![group.into(), name.into()], &[value], None)
    }

    fn read_board<'py>(
        &self,
        py: Python<'py>,
        board: &str,
        key: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.0.program().code(), &self.0.read_board(board, key).into())
    }

    fn post(&mut self, board: &str, key: &str, value: Bound<PyAny>) -> PyResult<()> {
        self.command("Post", vec![board.into(), key.into()], &[value], None)
    }

    fn set_behavior(
        &mut self,
        agent: u32,
        behavior: &str,
        arguments: Vec<Bound<PyAny>>,
        host: &Bound<PyAny>,
    ) -> PyResult<()> {
        self.command(
            "SetBehavior",
            vec![AgentId(agent).into(), behavior.into()],
            &arguments,
            Some(host),
        )
    }

    fn push_behavior(
        &mut self,
        agent: u32,
        behavior: &str,
        arguments: Vec<Bound<PyAny>>,
        host: &Bound<PyAny>,
    ) -> PyResult<()> {
        self.command(
            "PushBehavior",
            vec![AgentId(agent).into(), behavior.into()],
            &arguments,
            Some(host),
        )
    }

    fn start_parallel(
        &mut self,
        agent: u32,
        behavior: &str,
        arguments: Vec<Bound<PyAny>>,
        host: &Bound<PyAny>,
    ) -> PyResult<()> {
        self.command(
            "StartParallel",
            vec![AgentId(agent).into(), behavior.into()],
            &arguments,
            Some(host),
        )
    }

    fn stop_parallel(&mut self, agent: u32, behavior: &str, host: &Bound<PyAny>) -> PyResult<()> {
        self.command("StopParallel", vec![AgentId(agent).into(), behavior.into()], &[], Some(host))
    }

    fn set_frequency(&mut self, agent: u32, frequency: i32) -> PyResult<()> {
        self.0.set_frequency(AgentId(agent), frequency).map_err(raised)
    }

    fn set_priority(&mut self, agent: u32, priority: i32) -> PyResult<()> {
        self.0.set_priority(AgentId(agent), priority).map_err(raised)
    }

    fn report_position(&mut self, agent: u32, east: f64, north: f64, facing: f64) {
        self.0.report_position(AgentId(agent), east, north, facing);
    }

    #[pyo3(signature = (address = None))]
    fn attach(&mut self, address: Option<&str>) -> PyResult<()> {
        self.0.attach(address.map_or_else(|| Ok(Editor::find()), Editor::at).map_err(raised)?);
        Ok(())
    }

    fn detach(&mut self) {
        self.0.detach();
    }

    #[getter]
    fn is_held(&self) -> bool {
        self.0.is_held()
    }

    fn start_flight_recorder(&mut self, seconds: f64, charts: &str) {
        self.0.start_flight_recorder(seconds, charts);
    }

    fn stop_flight_recorder(&mut self) {
        self.0.stop_flight_recorder();
    }

    fn leave_out_of_flight_recording(&mut self, agent: u32) -> PyResult<()> {
        self.0.leave_out_of_flight_recording(AgentId(agent)).map_err(raised)
    }

    fn flight_recording(&self) -> Option<Vec<u8>> {
        self.0.flight_recording()
    }

    fn flight_recording_of_a_fault(&mut self) -> Option<Vec<u8>> {
        self.0.flight_recording_of_a_fault()
    }

    fn name(&self, agent: u32) -> PyResult<String> {
        Ok(self.view(agent)?.name().into_owned())
    }

    fn despawn(&mut self, agent: u32, host: &Bound<PyAny>) -> PyResult<()> {
        self.hosted(host, |runtime, host| runtime.despawn(AgentId(agent), host))
    }

    fn halt(&mut self, agent: u32, host: &Bound<PyAny>) -> PyResult<()> {
        self.hosted(host, |runtime, host| runtime.halt(AgentId(agent), host))
    }

    fn set_global(&mut self, agent: u32, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let value = from_python(self.0.program().code(), value)?;
        self.0.set_global(AgentId(agent), name, value).map_err(raised)
    }

    #[pyo3(signature = (to, event, arguments = Vec::new()))]
    fn send(
        &mut self,
        to: &Bound<PyAny>,
        event: &str,
        arguments: Vec<Bound<PyAny>>,
    ) -> PyResult<()> {
        let arguments = arguments.iter().map(|it| from_python(self.0.program().code(), it));
        let arguments = arguments.collect::<PyResult<Vec<_>>>()?;
        match to.extract::<String>() {
            Ok(group) => self.0.send_to_group(&group, event, &arguments),
            Err(_) => self.0.send(AgentId(to.extract()?), event, &arguments),
        }
        .map_err(raised)
    }

    fn get_global<'py>(
        &self,
        py: Python<'py>,
        agent: u32,
        name: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        let missing = || Fault::new_err(format!("there is no global `{name}`"));
        to_python(py, self.0.program().code(), &self.view(agent)?.global(name).ok_or_else(missing)?)
    }

    #[getter]
    fn ticks(&self) -> u64 {
        self.0.ticks()
    }

    #[getter]
    fn agents<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.agents().map(|it| values::agent(py, it.id())).collect()
    }

    fn status(&self, agent: u32) -> PyResult<&'static str> {
        Ok(match self.view(agent)?.status() {
            Status::Running => "running",
            Status::Finished => "finished",
            _ => "stopped",
        })
    }

    fn fault(&self, agent: u32) -> PyResult<Option<String>> {
        Ok(self.view(agent)?.fault().map(ToString::to_string))
    }

    fn stack(&self, agent: u32) -> PyResult<Vec<(&str, &str)>> {
        Ok(self
            .view(agent)?
            .stacks()
            .take(1)
            .flatten()
            .map(|it| (it.site().behavior, it.label()))
            .collect())
    }

    fn snapshot(&self) -> String {
        self.0.snapshot().to_json()
    }

    fn start_trace(&mut self) {
        self.0.start_trace();
    }

    fn take_trace(&mut self) -> String {
        self.0.take_trace()
    }

    fn stop_trace(&mut self) -> String {
        self.0.stop_trace()
    }

    /// Checks a trace, and gives its first snapshot, for the runner of traces.
    #[staticmethod]
    fn _beginning(trace: &str) -> PyResult<String> {
        Ok(runtime::Trace::read(trace).map_err(raised)?.snapshot().to_json())
    }
}
