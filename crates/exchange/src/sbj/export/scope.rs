//! A variant's variables as SimBionic gets them, with those that the export adds.

use std::collections::BTreeMap;

use sandtable_runtime::code::{Call, Core, Expr, Output, Slot, Step, Type};

use super::kinds::{NUMBER, Storage, of_type};
use super::library::Library;
use super::names::Namespace;
use super::refusal::{Refusal, refuse};
use super::script::{Js, stored_value};
use super::survey::{bound, calls, is_core};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Binding {
    pub variable: String,
    pub value: String,
}

impl Binding {
    pub fn new(variable: impl Into<String>, value: impl ToString) -> Self {
        Self { variable: variable.into(), value: value.to_string() }
    }

    /// Leaves the variable as it is unless a test holds.
    pub fn only_if(self, test: &Js) -> Self {
        let value = test.clone().choose(Js::atom(self.value), Js::atom(&self.variable));
        Self::new(self.variable, value)
    }
}

pub(super) struct Local {
    pub name: String,
    pub storage: Storage,
    /// The author's name for it, or what the export uses it for.
    pub purpose: Result<String, &'static str>,
}

pub(super) struct Scope<'a> {
    pub library: &'a Library<'a>,
    pub variant: u32,
    /// Whether the expression in hand is evaluated in the search for a transition.
    pub is_scanning: bool,
    /// A flag that stands in where SimBionic loses its own (B5, B10).
    pub was_done: Option<String>,
    pub locals: Vec<Local>,
    /// Each variable that must be given its first value, with that value.
    pub first_values: Vec<(Slot, Js)>,
    variables: Vec<(Slot, String, Storage)>,
    added: BTreeMap<(&'static str, String), String>,
    taken: Namespace,
}

impl Library<'_> {
    /// The names of a behavior's parameters, its padding included, and all that is taken then.
    pub fn parameters(&self, behavior: u32) -> (Vec<String>, Namespace) {
        let own = &self.code.behaviors[behavior as usize].parameters.variables;
        let mut taken = self.names.taken.clone();
        let mut names = taken.claim_all(&Vec::from_iter(own.iter().map(|it| it.0.as_str())));
        names.extend((0..self.padding[behavior as usize]).map(|_| taken.claim("unused")));
        (names, taken)
    }

    pub fn global(&self, slot: Slot) -> (String, Storage) {
        let position = self.code.globals.variables.iter().take_while(|it| it.1 != slot).count();
        (self.names.globals[position].clone(), self.possible_kinds.storage(0, slot))
    }

    /// The global that carries an out parameter's value.
    pub fn result(&self, behavior: u32, parameter: Slot) -> Option<(&str, Storage)> {
        let parameters = &self.code.behaviors[behavior as usize].parameters.variables;
        let position = parameters.iter().position(|it| it.1 == parameter)?;
        let name = self.names.results.get(&(behavior, position))?;
        Some((name, Storage::of(parameter.ty, of_type(parameter.ty))))
    }
}

impl<'a> Scope<'a> {
    pub fn new(library: &'a Library<'a>, variant: u32) -> Self {
        let (code, survey) = (library.code, &library.survey);
        let source = &code.variants[variant as usize];
        let (parameters, mut taken) = library.parameters(source.behavior);
        let count = code.behavior_of(source).parameters.variables.len();
        let (own_parameters, own_locals) = source.variables.variables.split_at(count);
        let names = taken.claim_all(&Vec::from_iter(own_locals.iter().map(|it| it.0.as_str())));
        let mut scope = Self {
            library,
            variant,
            is_scanning: false,
            was_done: None,
            locals: Vec::new(),
            first_values: Vec::new(),
            variables: Vec::new(),
            added: BTreeMap::new(),
            taken,
        };
        for ((original, slot), name) in own_locals.iter().zip(names) {
            let storage = library.possible_kinds.storage(variant, *slot);
            let first = stored_value(code, &source.variables.first_value(*slot), storage);
            if let Some(global) = library.aborts.global(source.behavior, variant, *slot) {
                scope.variables.push((*slot, global, storage));
                scope.first_values.push((*slot, first));
                continue;
            }
            scope.locals.push(Local { name: name.clone(), storage, purpose: Ok(original.clone()) });
            scope.variables.push((*slot, name, storage));
            scope.first_values.extend((first.to_string() != "null").then_some((*slot, first)));
        }
        let steps = source.nodes.clone().flat_map(|node| {
            let search = &survey.searches[node as usize];
            let conditions =
                search.conditions.iter().map(|it| &code.conditions[*it as usize].bindings);
            let connectors =
                search.connectors.iter().map(|it| &code.connectors[*it as usize].bindings);
            conditions.chain(connectors).chain([&code.node(node).steps]).flatten()
        });
        let written: Vec<Slot> = steps.flat_map(bound).collect();
        for ((_, slot), name) in own_parameters.iter().zip(parameters) {
            let moved = library.aborts.global(source.behavior, variant, *slot);
            if !written.contains(slot) && moved.is_none() {
                scope.variables.push((*slot, name, Storage::Object));
                continue;
            }
            // A parameter takes the class of its argument, so a binding to it could fail (B9).
            let storage = library.possible_kinds.storage(variant, *slot);
            let purpose = "Stands in for a parameter that the chart binds.";
            let copy =
                moved.unwrap_or_else(|| scope.add(&format!("{name}_now"), "", storage, purpose));
            scope.first_values.push((*slot, Js::atom(name).stored(storage, of_type(slot.ty))));
            scope.variables.push((*slot, copy, storage));
        }
        scope
    }

    /// A local of the export's own. Asking again for the same wish, key and purpose gives the same one.
    pub fn add(
        &mut self,
        wish: &str,
        key: &str,
        storage: Storage,
        purpose: &'static str,
    ) -> String {
        let name = self.added.entry((purpose, format!("{wish} {key}"))).or_insert_with(|| {
            let name = self.taken.claim(wish);
            self.locals.push(Local { name: name.clone(), storage, purpose: Err(purpose) });
            name
        });
        name.clone()
    }

    pub fn variable(&self, slot: Slot) -> (String, Storage) {
        match self.variables.iter().find(|it| it.0 == slot) {
            Some((_, name, storage)) => (name.clone(), *storage),
            None => self.library.global(slot),
        }
    }

    pub fn read(&self, slot: Slot) -> Js {
        let (name, storage) = self.variable(slot);
        Js::variable(&name, storage)
    }

    pub fn is_done(&self) -> Js {
        let own = Js::call("IsDone", []);
        match &self.was_done {
            Some(flag) => own.binary("||", Js::atom(flag).binary("===", Js::atom("true"))),
            None => own,
        }
    }

    /// The local that holds the roll of one `Chance` or `Rate` during a visit to a node.
    pub fn roll(&mut self, chance: &Expr) -> String {
        let key = format!("{:?}", chance.operands()[1].op);
        self.add(
            "roll",
            &key,
            Storage::Double,
            "The roll of one Chance or Rate, for this visit to a node.",
        )
    }

    /// Rolls anew each `Chance` and `Rate` that is tested out of these nodes.
    pub fn rolls(&mut self, nodes: impl IntoIterator<Item = u32>) -> Vec<Binding> {
        let survey = &self.library.survey;
        let tested = nodes.into_iter().flat_map(|node| survey.tested(node)).map(|(_, it)| it);
        let value = Js::call("Math.random", []).stored(Storage::Double, NUMBER);
        let chances = tested.filter(|it| is_core(it, Core::Chance) || is_core(it, Core::Rate));
        let mut rolls: Vec<_> = chances.map(|it| Binding::new(self.roll(it), &value)).collect();
        rolls.sort();
        rolls.dedup();
        rolls
    }

    pub fn nothing(&mut self) -> String {
        self.add("nothing", "", Storage::Object, "Lets an action stand among bindings.")
    }

    /// A step that takes no time, in a place where SimBionic has only bindings.
    pub fn binding(&mut self, step: &Step) -> Result<Binding, Refusal> {
        match step {
            Step::Bind(binding) => {
                let (name, storage) = self.variable(binding.slot);
                Ok(Binding::new(name, self.stored(&binding.value.expr, storage)?))
            }
            Step::Do(formula) => {
                let name = self.nothing();
                Ok(Binding::new(name, Js::in_turn([self.effect(&formula.expr)?, Js::atom("null")])))
            }
            Step::Each(_) => refuse(
                "SimBionic has no Each nodes",
                "Draw the loop, with a local for the position.",
            ),
            Step::Start { .. } | Step::Wait(_) | Step::Call(_) => refuse(
                "SimBionic has no lasting actions, so it could not poll, suspend or cancel this one",
                "Start it with an action that takes no time, and wait on a predicate.",
            ),
        }
    }

    /// Gives a caller's variable the value that the callee left in a global, if a test holds.
    pub fn hand_back(&self, call: &Call, test: Option<&Js>) -> Vec<Binding> {
        let binding = |output: &Output| {
            let (result, storage) = self.library.result(call.behavior, output.parameter)?;
            let (from, to) = (output.parameter.ty, output.slot.ty);
            let mut value = Js::variable(result, storage);
            if from != to {
                value = value.converted(self.library.code, of_type(from), to);
            }
            let (name, storage) = self.variable(output.slot);
            value = value.stored(storage, of_type(if to == Type::Any { from } else { to }));
            let binding = Binding::new(name, value);
            Some(match test {
                Some(test) => binding.only_if(test),
                None => binding,
            })
        };
        call.outputs.iter().filter_map(binding).collect()
    }

    /// What every path out of a node begins with.
    pub fn on_leaving(&self, node: u32) -> Vec<Binding> {
        let node = self.library.code.node(node);
        let waited_for = calls(node).filter(|_| node.waits());
        waited_for.flat_map(|call| self.hand_back(call, Some(&self.is_done()))).collect()
    }

    /// Leaves the out parameters where the caller looks for them.
    pub fn on_finishing(&self) -> Vec<Binding> {
        let code = self.library.code;
        let behavior = code.variants[self.variant as usize].behavior;
        let binding = |(_, slot): &(String, Slot)| {
            let (name, storage) = self.library.result(behavior, *slot)?;
            Some(Binding::new(name, self.read(*slot).stored(storage, of_type(slot.ty))))
        };
        code.behaviors[behavior as usize].parameters.variables.iter().filter_map(binding).collect()
    }
}
