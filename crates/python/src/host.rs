//! A host that is a Python object.

use pyo3::prelude::*;
use pyo3::types::PyList;
use sandtable_runtime::code::Code;
use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Progress, Value};

use crate::values::{self, all_to_python, from_python};

pub struct PythonHost<'a, 'py> {
    object: &'a Bound<'py, PyAny>,
    code: &'a Code,
    /// The first exception that is no `Fault`. A tick cannot stop half way, so it is raised afterwards.
    exception: Option<PyErr>,
}

impl<'a, 'py> PythonHost<'a, 'py> {
    pub fn serve<T>(
        object: &'a Bound<'py, PyAny>,
        code: &'a Code,
        work: impl FnOnce(&mut Self) -> T,
    ) -> PyResult<T> {
        let mut host = Self { object, code, exception: None };
        let outcome = work(&mut host);
        host.exception.map_or(Ok(outcome), Err)
    }

    fn attempt<T>(
        &mut self,
        agent: AgentId,
        work: impl FnOnce(&Self, Bound<'py, PyAny>) -> PyResult<T>,
    ) -> Result<T, Fault> {
        let py = self.object.py();
        values::agent(py, agent).and_then(|agent| work(self, agent)).map_err(|error| {
            if error.is_instance_of::<crate::Fault>(py) {
                return Fault::new(error.value(py).to_string());
            }
            let fault = Fault::new(error.to_string());
            self.exception.get_or_insert(error);
            fault
        })
    }

    /// For a method that no behavior hears from, so that even a `Fault` is the caller's to handle.
    fn tell<T>(
        &mut self,
        agent: AgentId,
        work: impl FnOnce(&Self, Bound<'py, PyAny>) -> PyResult<T>,
    ) -> Option<T> {
        let outcome = values::agent(self.object.py(), agent).and_then(|agent| work(self, agent));
        outcome.map_err(|error| _ = self.exception.get_or_insert(error)).ok()
    }

    fn name_and_arguments(&self, call: HostCall) -> PyResult<(&'a str, Bound<'py, PyList>)> {
        let name = &self.code.functions[call.function].name;
        Ok((name, all_to_python(self.object.py(), self.code, call.arguments)?))
    }

    fn tell_of(&mut self, method: &str, agent: AgentId, action: ActionId) {
        self.tell(agent, |host, agent| host.object.call_method1(method, (agent, action.0)));
    }
}

impl Host for PythonHost<'_, '_> {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        self.attempt(call.agent, |host, agent| {
            let (name, given) = host.name_and_arguments(call)?;
            from_python(host.code, &host.object.call_method1("call", (agent, name, given))?)
        })
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        self.attempt(call.agent, |host, agent| {
            let (name, given) = host.name_and_arguments(call)?;
            host.object.call_method1("start", (agent, action.0, name, given)).map(drop)
        })
    }

    fn poll_after(&mut self, agent: AgentId, action: ActionId, seconds: f64) -> Progress {
        let progress = self.tell(agent, |host, agent| {
            let answer = host.object.call_method1("poll_after", (agent, action.0, seconds))?;
            match answer.getattr("value").and_then(|it| it.extract::<String>()).as_deref() {
                Ok("Running") => Ok(Progress::Running),
                Ok("Done") => Ok(Progress::Done),
                Ok("Failed") => Ok(Progress::Failed),
                _ => Err(pyo3::exceptions::PyTypeError::new_err(format!(
                    "`poll` gave {answer}, not a sandtable.Progress"
                ))),
            }
        });
        progress.unwrap_or(Progress::Running)
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        self.tell_of("cancel", agent, action);
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        self.tell_of("suspend", agent, action);
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        self.tell_of("resume", agent, action);
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        self.tell(agent, |host, agent| host.object.call_method1("agent_created", (agent, name)));
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        self.tell(agent, |host, agent| host.object.call_method1("agent_destroyed", (agent,)));
    }
}
