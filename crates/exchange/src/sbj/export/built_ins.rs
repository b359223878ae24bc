//! Writes calls of built-in functions, as JavaScript's, SimBionic's or a helper's.

use sandtable_runtime::code::{Core, Expr, Op, Pure, Type};
use sandtable_runtime::{Value, fold};

use super::expressions::refuse_printed_handle;
use super::kinds::{COMPOSITE, of_type, set_global};
use super::refusal::{Refusal, refuse};
use super::scope::Scope;
use super::script::Js;
use super::survey::named_behavior;
use crate::sbj::vocabulary::{CORE, IS_FINISHED_OR_REMOVED, STANDARD};

/// `helpers.js` packs a priority and an id into one of SimBionic's integers.
const LARGEST_PRIORITY: f64 = 21_000.0;

fn check_priority(priority: &Expr) -> Result<(), Refusal> {
    if matches!(priority.op, Op::Number(number) if number.abs() > LARGEST_PRIORITY) {
        let cause = format!("SimBionic has no room for a priority beyond ±{LARGEST_PRIORITY}");
        return refuse(cause, "Use smaller numbers in the same order.");
    }
    Ok(())
}

impl Scope<'_> {
    pub fn pure(&mut self, function: Pure, arguments: &[Expr]) -> Result<Js, Refusal> {
        let (name, mut values) = (format!("{function:?}"), self.values(arguments)?);
        let kinds = arguments.first().map_or(0, |it| self.kinds(it));
        Ok(match function {
            Pure::None => Js::call("None", []),
            Pure::Any => values.remove(0),
            Pure::Text => {
                refuse_printed_handle(arguments)?;
                values.remove(0).printed(kinds)
            }
            Pure::Float if kinds & COMPOSITE != 0 => Js::helper(&name, values),
            _ => match STANDARD.iter().find(|(_, ours, _)| *ours == name) {
                Some((theirs, ..)) => Js::call(theirs, values),
                None => Js::helper(&name, values),
            },
        })
    }

    pub fn core(&mut self, function: Core, call: &Expr) -> Result<Js, Refusal> {
        let (name, arguments) = (format!("{function:?}"), call.operands());
        let (code, rules) = (self.library.code, &self.library.code.rules);
        let lacking = |remedy| refuse(format!("SimBionic has nothing like `{name}`"), remedy);
        Ok(match function {
            Core::StartParallel
                if named_behavior(code, &arguments[0])
                    .is_some_and(|it| !code.behaviors[it as usize].origin.is_authored()) =>
            {
                let cause =
                    "cases observe on a parallel stack, and SimBionic has one stack for each agent";
                return refuse(cause, "Draw these decisions as a chart, and remove the casebook.");
            }
            Core::StartParallel | Core::StopParallel => {
                return lacking("Give that work to an interrupt, or to an agent of its own.");
            }
            Core::SendMessage => {
                return lacking("Send to a group that only this agent has joined.");
            }
            Core::After | Core::For | Core::Becomes | Core::Cooldown => {
                return lacking(
                    "Keep the time or the last value in a variable, and compare with that.",
                );
            }
            Core::ErrorMessage => return lacking("Note in a variable what was being tried."),
            Core::Rate if rules.longest_update_period > 0 => {
                let cause = "SimBionic does not tell `Rate` how many ticks an agent has skipped";
                return refuse(cause, "Leave out `longest_update_period`, or use `Chance`.");
            }
            Core::IsDone if !self.is_scanning => {
                let cause = "in a node, SimBionic's `IsDone` may answer for another behavior";
                return refuse(cause, "Bind it to a variable on the connector that leads here.");
            }
            Core::IsDone => self.is_done(),
            // Only a lasting action can fail, and those are refused.
            Core::Failed => Js::atom("false"),
            Core::Chance => self.current_roll(call).binary("<", self.value(&arguments[0])?),
            Core::Rate => {
                let ticks_per_second = Js::number(rules.ticks_per_second.into());
                Js::helper(
                    &name,
                    [self.value(&arguments[0])?, ticks_per_second, self.current_roll(call)],
                )
            }
            Core::IsFinished if rules.removed_agents_finish => {
                Js::helper(IS_FINISHED_OR_REMOVED, self.values(arguments)?)
            }
            Core::SetUpdatePriority => {
                check_priority(&arguments[0])?;
                Js::helper(&name, self.values(arguments)?)
            }
            Core::CreateAgent => {
                check_priority(&arguments[4])?;
                let mut values = vec![self.value(&arguments[0])?];
                values.extend(self.launch(&arguments[1], &arguments[2], false)?);
                Js::helper(&name, [values, self.values(&arguments[3..])?].concat())
            }
            Core::SetBehavior | Core::PushBehavior => {
                let agent = self.value(&arguments[0])?;
                let launch = self.launch(&arguments[1], &arguments[2], true)?;
                Js::helper(&name, [agent].into_iter().chain(launch))
            }
            Core::SetAgentGlobal => self.set_agent_global(call)?,
            Core::Time
            | Core::Random
            | Core::RandomInt
            | Core::DestroyAgent
            | Core::IsFinished
            | Core::SetUpdateFrequency
            | Core::JoinGroup
            | Core::SendToGroup
            | Core::MessageType
            | Core::MessageSender
            | Core::MessageData
            | Core::PostToBoard
            | Core::ReadBoard => Js::helper(&name, self.values(arguments)?),
            _ => match CORE.iter().find(|(_, ours, _)| *ours == name) {
                Some((theirs, ..)) => Js::call(theirs, self.values(arguments)?),
                None => return lacking("Add an action or predicate to the catalog in its place."),
            },
        })
    }

    /// A node runs once in a visit, so only a search needs the roll to be kept.
    fn current_roll(&mut self, call: &Expr) -> Js {
        if self.is_scanning { Js::atom(self.roll(call)) } else { Js::call("Math.random", []) }
    }

    fn set_agent_global(&mut self, call: &Expr) -> Result<Js, Refusal> {
        let Some(slot) = set_global(self.library.code, call) else {
            let cause = "SimBionic converts nothing here, so the global must be known beforehand";
            return refuse(cause, "Write the global's name out.");
        };
        let (arguments, (name, storage)) = (call.operands(), self.variable(slot));
        let kinds = if slot.ty == Type::Any { self.kinds(&arguments[2]) } else { of_type(slot.ty) };
        let agent = self.value(&arguments[0])?;
        let value = self.value_as(&arguments[2], slot.ty)?.stored(storage, kinds);
        Ok(Js::call("SetEntityGlobal", [agent, Js::text(&name), value]))
    }

    /// A behavior's name, and a list with an argument for each of its parameters.
    fn launch(&mut self, name: &Expr, list: &Expr, is_running: bool) -> Result<[Js; 2], Refusal> {
        let code = self.library.code;
        let given = match &list.op {
            Op::List(items) => Some(items.clone()),
            Op::Constant(Value::List(items)) => {
                Some(items.iter().map(|it| Expr::constant(it.clone(), Type::Any)).collect())
            }
            _ => None,
        };
        let (Some(behavior), Some(given)) = (named_behavior(code, name), given) else {
            let cause = "SimBionic converts nothing here, so the behavior must be known beforehand";
            return refuse(cause, "Write the behavior's name out, and its arguments in `[…]`.");
        };
        if is_running && !self.ruled_categories(behavior).is_empty() {
            let cause = "SimBionic would choose the variant without the descriptors' rules";
            return refuse(cause, "Start a behavior with one variant, which calls this one.");
        }
        let (name, parameters) = (
            &code.behaviors[behavior as usize].name,
            &code.behaviors[behavior as usize].parameters,
        );
        // A new agent has the first descriptors, and one that is running may have any.
        let surely_has = |&(category, descriptor): &(u32, u32)| {
            let first = Expr::new(Op::IsUnder(category, descriptor), Type::Bool);
            !is_running && fold(code, &first) == Ok(Value::Bool(true))
        };
        if !self.library.survey.variants(behavior).any(|it| it.1.when.iter().all(surely_has)) {
            let cause = format!(
                "`{name}` may have no variant for that agent, and SimBionic would not raise the error here"
            );
            return refuse(cause, "Give it a variant for everyone.");
        }
        if given.len() > parameters.variables.len() {
            let cause = format!("`{name}` is given more arguments than it takes");
            return refuse(cause, "Take the last ones out.");
        }
        let mut values = Vec::new();
        for (position, (_, slot)) in parameters.variables.iter().enumerate() {
            values.push(match given.get(position) {
                Some(argument) => self.value_as(argument, slot.ty)?,
                None => Js::value(code, &parameters.first_value(*slot)),
            });
        }
        values.extend(self.padding(behavior));
        Ok([Js::text(&self.library.names.behaviors[behavior as usize]), Js::list(values)])
    }

    pub fn padding(&self, behavior: u32) -> Vec<Js> {
        vec![Js::atom("null"); self.library.padding[behavior as usize]]
    }
}
