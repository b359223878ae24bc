//! What the timers and the functions of lists say for themselves.

use sandtable_runtime::Value;
use sandtable_runtime::code::{Core, Expr, Op, Over, Step};
use sandtable_runtime::probe::RuntimeView;

use super::operands::{Test, parts_of};
use crate::display::{progress, seconds, shown};

impl Test<'_> {
    /// The text of the list whose emptiness made the condition false, if one did.
    pub fn empty_list(self) -> Option<String> {
        let bound = self.condition.bindings.iter().filter_map(|step| match step {
            Step::Bind(binding) => Some(&binding.value.expr),
            _ => None,
        });
        bound.chain([&self.condition.test.expr]).flat_map(parts_of).find_map(|part| {
            let Op::Over(function, operands) = &part.op else { return None };
            // One that is written out has no operand of its own to show that it was reached.
            let was_reached = self.tried.operand(&operands[0]).is_some()
                || self.tried.value(&self.condition.test.expr).is_none();
            let is_to_blame =
                function.needs_an_item() && was_reached && self.count(&operands[0])? == 0;
            Some(operands.last()?.as_constant()?.as_text()?.to_owned()).filter(|_| is_to_blame)
        })
    }

    /// What follows a call's text in its clause, if it is one with terms of its own.
    pub fn account_of_built_in(self, run: RuntimeView, call: &Expr) -> Option<String> {
        let holds = self.truth(call)?;
        match &call.op {
            Op::Core(Core::On, _) => Some(
                if holds {
                    "held, as one had arrived"
                } else {
                    "did not hold, as none was waiting"
                }
                .to_owned(),
            ),
            Op::Core(Core::Becomes, _) => Some(match holds {
                true => "held, as its test had just become true".to_owned(),
                false => "did not hold, as its test was true already".to_owned(),
            }),
            Op::Core(function, arguments) if function.is_timer() => {
                let length = run.ticks_in(self.tried.value(arguments.first()?)?.as_float()?);
                Some(match (function, self.tried.operand(call)?.ticks) {
                    (Core::Cooldown, None) => "was ready, as it had never been used".to_owned(),
                    (Core::Cooldown, Some(ticks)) if holds => {
                        format!("was ready, {} s after its last use", seconds(run.code, ticks))
                    }
                    (Core::Cooldown, Some(ticks)) => {
                        format!(
                            "was cooling for {} s more",
                            seconds(run.code, length.saturating_sub(ticks))
                        )
                    }
                    (_, ticks) => format!("was at {}", progress(run.code, ticks?, length)),
                })
            }
            Op::Over(function @ (Over::Some | Over::All), operands) => {
                let count = self.count(&operands[0])?;
                Some(match (function, holds) {
                    _ if count == 0 => format!("was {holds}, as the list was empty"),
                    (Over::Some, false) => format!("held for none of {count}"),
                    (Over::All, true) => format!("held for all of {count}"),
                    (_, true) => format!("held for {}", shown(run, &self.last_item(&operands[1])?)),
                    (_, false) => {
                        format!("failed for {}", shown(run, &self.last_item(&operands[1])?))
                    }
                })
            }
            _ => None,
        }
    }

    fn count(self, list: &Expr) -> Option<usize> {
        if let Value::List(items) = self.tried.value(list)? { Some(items.len()) } else { None }
    }

    /// The item at which a function stopped. With another list within its test, `it` could be that one's.
    fn last_item(self, test: &Expr) -> Option<Value> {
        let items: Vec<&Expr> =
            parts_of(test).into_iter().filter(|part| part.op == Op::Item).collect();
        let is_an_item = |at: usize| items.iter().any(|item| super::record::address(item) == at);
        let last = self.tried.operands.iter().rfind(|operand| is_an_item(operand.address))?;
        (!test.any(&|op| matches!(op, Op::Over(..)))).then(|| last.value.clone())
    }
}
