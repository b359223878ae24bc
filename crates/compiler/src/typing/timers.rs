//! `After`, `For`, `Becomes` and `Cooldown`, which only a chart's conditions can ask.

use std::ops::Range;

use sandtable_model::{ProblemKind, Remedy};
use sandtable_runtime::code::{Core, Expr, Op, Origin, Type, key_of};

use super::{Role, Scope};

impl Scope<'_> {
    /// Adds the key under which the run keeps what this timer has counted.
    pub(super) fn timer(
        &mut self,
        function: Core,
        mut values: Vec<Expr>,
        span: Range<usize>,
    ) -> Expr {
        if let Some((cause, remedy)) = self.objection_to(function) {
            let remedy = Remedy::new(ProblemKind::NotAllowedHere, remedy);
            return self.mistake("wrong-type", span, format!("`{function:?}` {cause}"), remedy);
        }
        let key = match function {
            Core::After => None,
            Core::Cooldown => Some(self.element_key),
            // The name keeps one from taking over what another has counted, when an edit swaps them.
            _ => Some(self.next_roll_key() ^ key_of(&format!("{function:?}"))),
        };
        values.extend(key.map(|key| Expr::new(Op::Number(key.into()), Type::Float)));
        Expr::new(Op::Core(function, values), Type::Bool)
    }

    fn objection_to(&self, function: Core) -> Option<(&'static str, &'static str)> {
        let is_generated = self.function.is_some_and(|it| !Origin::of_name(&it.name).is_authored());
        if is_generated {
            Some((
                "is about a chart's node or path, and a cue or a goal has none",
                "Keep the time in a global, and compare that with `Time()`.",
            ))
        } else if self.role != Role::Condition {
            Some((
                "is asked while a behavior waits on a node, so it belongs in a condition",
                "Put it in a condition after this node. To pause in a node, use `Wait`.",
            ))
        } else if self.item.is_some() && matches!(function, Core::For | Core::Becomes) {
            Some((
                "remembers one test, so it cannot follow each item of a list",
                "Put it round the whole, as in `For(2, Some(list, …))`.",
            ))
        } else {
            None
        }
    }
}
