//! A compiled library of behaviors.

use std::sync::Arc;

use crate::code::Code;
use crate::{Site, Value};

/// It never changes, and clones share it.
#[derive(Clone, Debug)]
pub struct Program(pub(crate) Arc<Code>);

impl Program {
    #[doc(hidden)]
    pub fn new(code: Code) -> Self {
        Self(Arc::new(code))
    }

    #[doc(hidden)]
    pub fn code(&self) -> &Code {
        &self.0
    }

    /// The names of the host's actions and predicates, in the order that [`HostCall::function`] counts.
    ///
    /// [`HostCall::function`]: crate::HostCall::function
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.0.functions.iter().map(|function| function.name.as_str())
    }

    /// The names of the behaviors, sorted.
    pub fn behaviors(&self) -> impl Iterator<Item = &str> {
        self.0.behaviors.iter().map(|behavior| behavior.name.as_str())
    }

    /// How often the host is expected to tick.
    pub fn ticks_per_second(&self) -> u32 {
        self.0.rules.ticks_per_second.into()
    }

    /// The variant that a site is in, as in `EngageEnemy [Nervous]`.
    pub fn variant_name(&self, site: Site) -> String {
        let code = self.code();
        let behavior =
            code.find_behavior(site.behavior).map(|index| &code.behaviors[index as usize]);
        let mut variants = behavior
            .into_iter()
            .flat_map(|it| &it.variants)
            .map(|index| &code.variants[*index as usize]);
        variants
            .find(|it| it.position == site.variant)
            .map_or_else(|| site.behavior.to_owned(), |it| code.variant_name(it))
    }

    /// A value as an expression would join it to text.
    pub fn print(&self, value: &Value) -> String {
        self.0.print(value).into_owned()
    }
}
