//! What a game says of an agent that it adds.

use std::sync::Arc;

use crate::Value;

/// How an agent starts, for [`Runtime::spawn`](crate::Runtime::spawn).
///
/// ```
/// let guard = sandtable_runtime::Spawn::new("Patrol")
///     .name("guard 3")
///     .individual("recruits", 3)
///     .global("post", [12.0, 4.0, 0.0]);
/// ```
#[derive(Clone, Debug)]
pub struct Spawn {
    pub(crate) behavior: Arc<str>,
    pub(crate) arguments: Vec<Value>,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) individual: Option<(String, u32)>,
    pub(crate) globals: Vec<(String, Value)>,
    pub(crate) frequency: i32,
    pub(crate) priority: i32,
}

impl Spawn {
    /// An agent that runs the behavior of this name, on every tick.
    pub fn new(behavior: &str) -> Self {
        let (arguments, globals) = (Vec::new(), Vec::new());
        Self {
            behavior: behavior.into(),
            arguments,
            name: None,
            individual: None,
            globals,
            frequency: 0,
            priority: 0,
        }
    }

    /// Parameters without an argument get their default, or their type's zero.
    pub fn arguments(self, arguments: Vec<Value>) -> Self {
        Self { arguments, ..self }
    }

    /// Names the agent. Without a name, it is called `agent-` and its id.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Draws its attributes from a population. Numbers count from 1, as the rows of `sandtable roster` with the run's seed.
    pub fn individual(self, population: &str, number: u32) -> Self {
        Self { individual: Some((population.to_owned(), number)), ..self }
    }

    /// Sets a global, an attribute or a descriptor before the first variant is chosen. It counts over what is drawn.
    pub fn global(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.globals.push((name.to_owned(), value.into()));
        self
    }

    /// Sets the update frequency, from 0 for every tick to 100 for the project's longest update period. A negative one freezes the agent.
    pub fn frequency(self, frequency: i32) -> Self {
        Self { frequency, ..self }
    }

    /// Lower numbers run first, and equal ones in order of creation.
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }
}
