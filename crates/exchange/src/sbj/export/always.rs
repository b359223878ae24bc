//! The bindings that run always blocks on an abort, with the globals that [`super::aborts`] chose.

use sandtable_runtime::code::{Call, Step, Variant};

use super::aborts::block;
use super::refusal::Refusal;
use super::scope::{Binding, Scope};
use super::script::{Js, stored_value};

const HAS_RUN: f64 = -1.0;

fn number(variant: &Variant) -> Js {
    Js::number(variant.always.map_or(0.0, |_| variant.position as f64 + 1.0))
}

impl Scope<'_> {
    fn own_due(&self) -> Option<&String> {
        self.library.aborts.due.get(&self.library.code.variants[self.variant as usize].behavior)
    }

    /// Says that this variant's always block is due, or no longer is.
    pub fn set_due(&self, is_due: bool) -> Option<Binding> {
        let variant = &self.library.code.variants[self.variant as usize];
        Some(Binding::new(self.own_due()?, if is_due { number(variant) } else { Js::number(0.0) }))
    }

    /// Keeps a node of the always block from running again, in an engine that does run it on an abort.
    pub fn unless_run(&self, node: u32) -> Option<Js> {
        let (code, due) = (self.library.code, self.own_due()?);
        let test = Js::atom(due).binary("!=", Js::number(HAS_RUN));
        block(code, code.variant_of(node))?.contains(&node).then_some(test)
    }

    /// A callee can be aborted before it has run a node, so its caller sets its globals. Gives the arguments.
    pub fn prepare(
        &mut self,
        call: &Call,
        bindings: &mut Vec<Binding>,
    ) -> Result<Option<Vec<Js>>, Refusal> {
        let library = self.library;
        let Some(due) = library.aborts.due.get(&call.behavior) else { return Ok(None) };
        let (mut given, mut arguments) = (call.arguments.iter(), Vec::new());
        for moved in library.aborts.moved.iter().filter(|it| it.behavior == call.behavior) {
            let argument = if moved.variant.is_none() { given.next() } else { None };
            let value = match argument {
                Some(argument) => self.stored(&argument.expr, moved.storage)?,
                None => stored_value(library.code, &moved.first, moved.storage),
            };
            bindings.push(Binding::new(&moved.name, value));
            arguments.extend(argument.map(|_| Js::variable(&moved.name, moved.storage)));
        }
        let mut chosen = Js::number(0.0);
        for (_, variant) in library.survey.variants(call.behavior).rev() {
            let tests: Vec<Js> = variant
                .when
                .iter()
                .map(|it| self.is_under(it.0, it.1))
                .collect::<Result<_, _>>()?;
            chosen = match tests.into_iter().reduce(|all, it| all.binary("&&", it)) {
                Some(fits) => fits.choose(number(variant), chosen),
                None => number(variant),
            };
        }
        bindings.push(Binding::new(due, chosen));
        Ok(Some(arguments))
    }

    /// Runs the always blocks that are due above a node. What is refused in them is reported at their own nodes.
    pub fn on_aborting(&mut self, node: u32) -> Vec<Binding> {
        let (library, code) = (self.library, self.library.code);
        let mut bindings = Vec::new();
        for behavior in library.survey.aborted_at(node) {
            let Some(due) = library.aborts.due.get(&behavior) else { continue };
            for (index, variant) in library.survey.variants(behavior) {
                let (mut inner, test) =
                    (Scope::new(library, index), Js::atom(due).binary("==", number(variant)));
                for step in
                    block(code, variant).into_iter().flatten().flat_map(|it| &code.node(it).steps)
                {
                    let Ok(mut binding) = inner.binding(step) else { continue };
                    if let Step::Do(_) = step {
                        binding.variable = self.nothing();
                    }
                    bindings.push(binding.only_if(&test));
                }
            }
            bindings.push(Binding::new(due, Js::number(HAS_RUN)));
        }
        bindings
    }
}
