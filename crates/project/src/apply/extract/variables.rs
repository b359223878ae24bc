//! Which variables move into an extracted behavior, and which way the others pass.

use sandtable_compiler::Symbols;
use sandtable_model::expression::{Statement, parse_statements};
use sandtable_model::{Direction, ElementId, Parameter, Variable};

use super::cut::Cut;
use crate::syntax::plain_names;

#[derive(Default, PartialEq)]
pub(super) struct Shares {
    pub parameters: Vec<Parameter>,
    pub moved: Vec<Variable>,
}

pub(super) fn share_out(cut: &Cut, parameters: &[Parameter], symbols: &Symbols) -> Shares {
    let after_leaving =
        cut.reach(cut.exits.iter().chain(&cut.variant.catch).chain(&cut.variant.always), |_| true);
    let can_run_again = cut.entries.iter().any(|id| after_leaving.contains(id));
    let of_parameters = parameters.iter().map(|it| (&it.name, &it.type_name, &it.help, None));
    let locals = cut.variant.locals.iter();
    let of_locals = locals.map(|it| (&it.name, &it.type_name, &it.help, Some(it)));

    let mut shares = Shares::default();
    for (name, type_name, help, local) in of_parameters.chain(of_locals) {
        let flow = Flow { cut, symbols, name };
        let inside = || cut.inside.iter().flat_map(|id| cut.texts(id));
        let is_repeat = shares.parameters.iter().any(|it| it.name == *name);
        if is_repeat || !inside().any(|text| mentions(text, name)) {
            continue;
        }
        let mut outside = cut.variant.elements.iter().filter(|it| !cut.removed.contains(&it.id));
        let is_shared = outside.any(|it| cut.texts(&it.id).any(|text| mentions(text, name)));
        let is_written =
            inside().any(|text| flow.accesses(text).iter().any(|it| *it != Access::Read));
        let (is_read_first, can_stay_unwritten) = flow.old_value();
        let must_be_remembered = is_written && is_read_first && can_run_again;
        match local {
            Some(local) if !is_shared && !must_be_remembered => shares.moved.push(local.clone()),
            _ => shares.parameters.push(Parameter {
                name: name.clone(),
                type_name: type_name.clone(),
                direction: match (is_written, is_read_first || can_stay_unwritten) {
                    (false, _) => Direction::In,
                    (true, false) => Direction::Out,
                    (true, true) => Direction::InOut,
                },
                default: String::new(),
                moved_from: None,
                formerly: Vec::new(),
                help: help.clone(),
            }),
        }
    }
    shares
}

pub(super) fn mentions(text: &str, name: &str) -> bool {
    plain_names(text).iter().any(|(it, _)| it == name)
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Bound,
    /// Written by an out parameter, which a call that is cut short leaves alone.
    HandedBack,
}

/// How one variable's value travels through the inside of a cut.
struct Flow<'a> {
    cut: &'a Cut<'a>,
    symbols: &'a Symbols,
    name: &'a str,
}

impl Flow<'_> {
    /// Whether the value from before an entry can be read inside, and whether it can last to an exit.
    fn old_value(&self) -> (bool, bool) {
        let cut = self.cut;
        let entries = cut.entries.iter();
        let reached =
            cut.reach(entries, |id| cut.inside.contains(id) && !self.is_overwritten_by(id));
        let reads = |id: &&ElementId| {
            let mut accesses = cut.texts(id).flat_map(|text| self.accesses(text));
            cut.inside.contains(*id)
                && !self.is_overwritten_by(id)
                && accesses.any(|it| it == Access::Read)
        };
        (reached.iter().any(reads), reached.iter().any(|id| !cut.inside.contains(*id)))
    }

    /// Whether the element gives the variable a new value before anything reads the old one.
    fn is_overwritten_by(&self, id: &ElementId) -> bool {
        let Some(element) = self.cut.element(id) else { return false };
        match element.texts().flat_map(|text| self.accesses(text)).next() {
            Some(Access::Bound) => true,
            Some(Access::HandedBack) => {
                self.cut.leaving(id).iter().all(|it| self.cut.is_node(&it.to))
            }
            Some(Access::Read) | None => false,
        }
    }

    /// A text's accesses to the variable, in the order in which they happen.
    fn accesses(&self, text: &str) -> Vec<Access> {
        let Ok(statements) = parse_statements(text) else {
            return if mentions(text, self.name) {
                vec![Access::Read, Access::Bound]
            } else {
                Vec::new()
            };
        };
        let mut accesses = Vec::new();
        for statement in &statements {
            let mut reads = 0;
            statement
                .value()
                .visit(&mut |part| reads += usize::from(part.as_name() == Some(self.name)));
            let mut write = None;
            if let Some(call) = statement.value().as_call()
                && let Some(callee) = self.symbols.callable(&call.name.text)
            {
                for (argument, parameter) in call.arguments.iter().zip(&callee.parameters) {
                    if argument.as_name() == Some(self.name) && parameter.direction != Direction::In
                    {
                        reads -= usize::from(parameter.direction == Direction::Out);
                        write = Some(Access::HandedBack);
                    }
                }
            }
            if matches!(statement, Statement::Binding(target, _) if target.text == self.name) {
                write = Some(Access::Bound);
            }
            accesses.extend((reads > 0).then_some(Access::Read).into_iter().chain(write));
        }
        accesses
    }
}
