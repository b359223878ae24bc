//! Values to and from Python. Its classes for them are in `_values.py`.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use sandtable_runtime::code::Code;
use sandtable_runtime::{AgentId, Choice, Handle, List, Value};

use crate::raised;

/// Deeper than any list may be. It ends a list that holds itself.
const MOST_DEPTH: u32 = 32;

macro_rules! class {
    ($py:expr, $name:literal) => {
        class!($py, "_values", $name)
    };
    ($py:expr, $module:literal, $name:literal) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<pyo3::types::PyType>> =
            pyo3::sync::PyOnceLock::new();
        CLASS.import($py, concat!("sandtable.", $module), $name)?
    }};
}

pub(crate) use class;

pub fn agent(py: Python<'_>, agent: AgentId) -> PyResult<Bound<'_, PyAny>> {
    class!(py, "Agent").call1((agent.0,))
}

pub fn to_python<'py>(py: Python<'py>, code: &Code, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Bool(it) => it.into_bound_py_any(py),
        Value::Int(it) => it.into_bound_py_any(py),
        Value::Float(it) => it.into_bound_py_any(py),
        Value::Text(it) => (&**it).into_bound_py_any(py),
        Value::Agent(it) => agent(py, *it),
        &Value::Vector([x, y, z]) => class!(py, "Vector").call1((x, y, z)),
        Value::List(items) => all_to_python(py, code, items).map(Bound::into_any),
        Value::Choice(it) => {
            let of = it.of().and_then(|of| code.enums.get(of as usize));
            let name = of.and_then(|of| of.values.get(it.index() as usize));
            class!(py, "Choice").call1((it.index(), of.map(|it| &it.name), name))
        }
        Value::Handle(it) => class!(py, "Handle")
            .call1((it.id(), it.of().and_then(|of| code.handles.get(of as usize)))),
        _ => Ok(py.None().into_bound(py)),
    }
}

pub fn all_to_python<'py>(
    py: Python<'py>,
    code: &Code,
    values: &[Value],
) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, values.iter().map(|it| to_python(py, code, it)).collect::<PyResult<Vec<_>>>()?)
}

pub fn from_python(code: &Code, object: &Bound<PyAny>) -> PyResult<Value> {
    within(MOST_DEPTH, code, object)
}

fn within(depth: u32, code: &Code, object: &Bound<PyAny>) -> PyResult<Value> {
    let py = object.py();
    let type_among = |names: &mut dyn Iterator<Item = &String>| -> PyResult<Option<u32>> {
        let name: Option<String> = object.getattr(intern!(py, "type"))?.extract()?;
        Ok(names.zip(0..).find(|it| Some(it.0) == name.as_ref()).map(|it| it.1))
    };
    Ok(if object.is_none() {
        Value::Null
    } else if object.is_instance_of::<PyBool>() {
        object.is_truthy()?.into()
    } else if object.is_instance_of::<PyFloat>() {
        object.extract::<f64>()?.into()
    } else if !object.is_exact_instance_of::<PyInt>() && object.is_instance(class!(py, "Agent"))? {
        Some(AgentId(object.extract()?)).filter(|it| it.0 != 0).into()
    } else if object.is_instance_of::<PyInt>() {
        object.extract::<i32>().map(Value::Int).or_else(|_| object.extract().map(Value::Float))?
    } else if object.is_instance_of::<PyString>() {
        object.extract::<String>()?.into()
    } else if object.is_instance(class!(py, "Vector"))? {
        object.extract::<[f64; 3]>()?.into()
    } else if object.is_instance(class!(py, "Enum"))? {
        Choice::new(object.getattr(intern!(py, "_value_"))?.extract()?).into()
    } else if object.is_instance(class!(py, "Choice"))? {
        let of = type_among(&mut code.enums.iter().map(|it| &it.name))?;
        Choice::from_parts(of, object.getattr("index")?.extract()?).into()
    } else if object.is_instance(class!(py, "Handle"))? {
        Handle::from_parts(
            type_among(&mut code.handles.iter())?,
            object.getattr(intern!(py, "id"))?.extract()?,
        )
        .into()
    } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
        let depth =
            depth.checked_sub(1).ok_or_else(|| crate::Fault::new_err("a list nests too deep"))?;
        let items = object.try_iter()?.map(|it| within(depth, code, &it?));
        List::new(items.collect::<PyResult<_>>()?).map_err(raised)?.into()
    } else if let Ok(flag) = object.extract::<bool>() {
        // This and the next two are for NumPy's scalars.
        flag.into()
    } else if let Ok(int) = object.extract::<i32>() {
        int.into()
    } else if let Ok(float) = object.extract::<f64>() {
        float.into()
    } else {
        let name = object.get_type().name()?;
        return Err(PyTypeError::new_err(format!(
            "a behavior cannot hold a {name}; see sandtable.Value"
        )));
    })
}
