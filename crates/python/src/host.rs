//! A host that is a Python object.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use sandtable_runtime::code::Code;
use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Progress, Value};

use crate::values::{self, all_to_python, class, from_python, to_python};

/// How a function's calls reach the object.
enum Route<'py> {
    /// Through `call` or `start`, with this name.
    ByName(Bound<'py, PyString>),
    /// Straight to a method, with each argument's enum members or handle class.
    Direct(Bound<'py, PyString>, Vec<Option<Bound<'py, PyAny>>>),
}

pub struct PythonHost<'a, 'py> {
    object: &'a Bound<'py, PyAny>,
    code: &'a Code,
    /// The first exception that is no `Fault`. A tick cannot stop half way, so it is raised afterwards.
    exception: Option<PyErr>,
    /// The route of each function that has been called.
    routes: Vec<Option<Route<'py>>>,
    last_agent: Option<(AgentId, Bound<'py, PyAny>)>,
}

impl<'a, 'py> PythonHost<'a, 'py> {
    pub fn serve<T>(
        object: &'a Bound<'py, PyAny>,
        code: &'a Code,
        work: impl FnOnce(&mut Self) -> T,
    ) -> PyResult<T> {
        let routes = code.functions.iter().map(|_| None).collect();
        let mut host = Self { object, code, exception: None, routes, last_agent: None };
        let outcome = work(&mut host);
        host.exception.map_or(Ok(outcome), Err)
    }

    /// An agent makes all its calls in a row, so its object is kept.
    fn agent(&mut self, agent: AgentId) -> PyResult<Bound<'py, PyAny>> {
        match &self.last_agent {
            Some((last, object)) if *last == agent => Ok(object.clone()),
            _ => Ok(self
                .last_agent
                .insert((agent, values::agent(self.object.py(), agent)?))
                .1
                .clone()),
        }
    }

    fn attempt<T>(
        &mut self,
        agent: AgentId,
        work: impl FnOnce(&mut Self, Bound<'py, PyAny>) -> PyResult<T>,
    ) -> Result<T, Fault> {
        let py = self.object.py();
        self.agent(agent).and_then(|agent| work(self, agent)).map_err(|error| {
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
        let outcome = self.agent(agent).and_then(|agent| work(self, agent));
        outcome.map_err(|error| _ = self.exception.get_or_insert(error)).ok()
    }

    fn route(&self, function: usize) -> PyResult<Route<'py>> {
        let (py, name) = (self.object.py(), &self.code.functions[function].name);
        let direct = match self.object.is_instance(class!(py, "_host", "TypedHost"))? {
            true => self.object.call_method1(intern!(py, "_direct"), (name,))?.extract()?,
            false => None,
        };
        Ok(direct.map_or_else(
            || Route::ByName(PyString::new(py, name)),
            |(method, classes)| Route::Direct(method, classes),
        ))
    }

    /// Makes a call, or with an action starts one.
    fn ask(
        &mut self,
        agent: Bound<'py, PyAny>,
        action: Option<ActionId>,
        call: HostCall,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, object, code) = (self.object.py(), self.object, self.code);
        let route = match self.routes[call.function].take() {
            Some(route) => route,
            None => self.route(call.function)?,
        };
        let (method, classes) = match (&*self.routes[call.function].insert(route), action) {
            (Route::Direct(method, classes), _) => (method, classes),
            (Route::ByName(name), None) => {
                return object.call_method1(
                    intern!(py, "call"),
                    (agent, name, all_to_python(py, code, call.arguments)?),
                );
            }
            (Route::ByName(name), Some(action)) => {
                return object.call_method1(
                    intern!(py, "start"),
                    (agent, action.0, name, all_to_python(py, code, call.arguments)?),
                );
            }
        };
        let typed = |(value, class): (&Value, &Option<Bound<'py, PyAny>>)| match (value, class) {
            (Value::Choice(it), Some(members)) => members.get_item(it.index()),
            (Value::Handle(it), Some(class)) => class.call1((it.id(),)),
            _ => to_python(py, code, value),
        };
        match (action, call.arguments, &classes[..]) {
            (None, [], _) => object.call_method1(method, (agent,)),
            (None, [value], [class]) => {
                object.call_method1(method, (agent, typed((value, class))?))
            }
            _ => {
                let first =
                    [Ok(agent)].into_iter().chain(action.map(|it| it.0.into_bound_py_any(py)));
                let given: PyResult<Vec<_>> =
                    first.chain(call.arguments.iter().zip(classes).map(typed)).collect();
                object.call_method1(method, PyTuple::new(py, given?)?)
            }
        }
    }

    fn tell_of(&mut self, method: &str, agent: AgentId, action: ActionId) {
        self.tell(agent, |host, agent| host.object.call_method1(method, (agent, action.0)));
    }
}

fn progress_of(answer: &Bound<PyAny>) -> PyResult<Progress> {
    static MEMBERS: PyOnceLock<[Py<PyAny>; 3]> = PyOnceLock::new();
    let py = answer.py();
    let members = MEMBERS.get_or_try_init(py, || {
        let member = |name| PyResult::Ok(class!(py, "_values", "Progress").getattr(name)?.unbind());
        PyResult::Ok([member("RUNNING")?, member("DONE")?, member("FAILED")?])
    })?;
    let found = members
        .iter()
        .zip([Progress::Running, Progress::Done, Progress::Failed])
        .find(|it| answer.is(it.0));
    found.map(|it| it.1).ok_or_else(|| {
        PyTypeError::new_err(format!("`poll` gave {answer}, not a sandtable.Progress"))
    })
}

impl Host for PythonHost<'_, '_> {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        self.attempt(call.agent, |host, agent| {
            from_python(host.code, &host.ask(agent, None, call)?)
        })
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        self.attempt(call.agent, |host, agent| host.ask(agent, Some(action), call).map(drop))
    }

    fn poll_after(&mut self, agent: AgentId, action: ActionId, seconds: f64) -> Progress {
        let progress = self.tell(agent, |host, agent| {
            let method = intern!(agent.py(), "poll_after");
            progress_of(&host.object.call_method1(method, (agent, action.0, seconds))?)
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
