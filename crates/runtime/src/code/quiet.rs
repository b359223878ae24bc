//! How long a node's search is sure to find nothing, so that its agent can sleep.

use super::{Code, Core, Expr, Op, Target};
use crate::timers::ticks_in;

impl Code {
    /// The ticks on a node for which nothing leads out of it, while no message or event waits and nothing has ended.
    pub(crate) fn quiet_ticks(&self, node: u32) -> u32 {
        let quiet_ticks = |exit: u32| {
            let connector = &self.connectors[exit as usize];
            match connector.target {
                _ if connector.on.is_some() => u32::MAX,
                _ if !connector.bindings.is_empty() => 0,
                Target::Node(_) if self.node(node).waits() => u32::MAX,
                Target::Condition(index) if self.conditions[index as usize].bindings.is_empty() => {
                    self.ticks_false(&self.conditions[index as usize].test.expr)
                }
                _ => 0,
            }
        };
        self.node(node).exits.clone().map(quiet_ticks).min().unwrap_or(u32::MAX)
    }

    /// For how long a test is then false, without calling the host or changing anything.
    fn ticks_false(&self, test: &Expr) -> u32 {
        match &test.op {
            _ if test.needs_news() => u32::MAX,
            Op::Core(Core::IsDone, _) => u32::MAX,
            Op::Core(Core::After, given) if given.iter().all(|it| it.as_constant().is_some()) => {
                let seconds =
                    given.first().and_then(Expr::as_constant).unwrap_or_default().number();
                ticks_in(seconds, self.rules.ticks_per_second).try_into().unwrap_or(u32::MAX - 1)
            }
            Op::And(pair) if test.ty.is_number() => self.ticks_false(&pair[0]),
            Op::Or(pair) if test.ty.is_number() => {
                self.ticks_false(&pair[0]).min(self.ticks_false(&pair[1]))
            }
            _ => 0,
        }
    }
}

impl Expr {
    /// Whether it is false, with nothing else evaluated, while no message or event waits.
    pub(crate) fn needs_news(&self) -> bool {
        match &self.op {
            Op::Core(Core::HasMessage, _) => true,
            Op::Core(Core::On, event) => matches!(event[..], [Self { op: Op::Number(_), .. }]),
            Op::And(pair) if self.ty.is_number() => pair[0].needs_news(),
            Op::Or(pair) if self.ty.is_number() => pair.iter().all(Self::needs_news),
            _ => false,
        }
    }
}
