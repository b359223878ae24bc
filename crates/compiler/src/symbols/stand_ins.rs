//! The compiled stand-ins: their symbols, their values and their code.

use std::sync::{Arc, LazyLock};

use sandtable_model::Place;
use sandtable_runtime::Value;
use sandtable_runtime::code::{Code, Expr, Formula, Layout, Slot, Step, Type};

use super::Symbols;

#[derive(Debug, Default)]
pub struct StandIns {
    /// What a stand-in can name: the sandbox's functions where the project's own would be, and the values.
    /// Handles have no types here, as each is a number or null.
    pub symbols: Symbols,
    /// Whether the project has no catalog but its own.
    pub uses_only_own_catalog: bool,
    /// How many of its enums the program has too. They come first, in the same order.
    pub own_enums: u32,
    /// The stand-in of each function, in the program's order. A function that has none is left to the world.
    pub functions: Vec<Option<StandIn>>,
    pub values: Vec<KeptValue>,
    /// Where a stand-in finds each of the program's globals, in the program's order.
    pub globals: Vec<Option<Slot>>,
}

/// A value that the author's game would keep.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptValue {
    pub name: String,
    pub help: String,
    pub slot: Slot,
    pub first: Value,
    /// Its first value, where that is built on other values and so follows what a scenario sets.
    pub formula: Option<Expr>,
    /// Whether all agents share one value. Otherwise each has its own.
    pub is_shared: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StandIn {
    pub name: String,
    /// Where it is written. A stand-in that the author has not written only does the default.
    pub place: Option<Place>,
    pub parameters: Layout,
    /// The type of its answer in the program. An action has none.
    pub returns: Option<Type>,
    pub by_hand: bool,
    pub range: Option<(f64, f64)>,
    pub answer: Option<Formula>,
    pub at_the_start: Vec<Step>,
    pub seconds: Option<Formula>,
    pub fails_if: Option<Formula>,
    pub then: Vec<Step>,
    /// The first thing that is wrong with it. Every use then raises this as an error.
    pub error: Option<String>,
}

impl StandIns {
    /// The stand-ins of a project that has none.
    pub fn none() -> &'static Arc<Self> {
        static NONE: LazyLock<Arc<StandIns>> = LazyLock::new(Arc::default);
        &NONE
    }

    pub fn code(&self) -> &Code {
        &self.symbols.code
    }

    pub fn value(&self, name: &str) -> Option<&KeptValue> {
        self.values.iter().find(|it| it.name == name)
    }

    pub fn named(&self, function: &str) -> Option<&StandIn> {
        self.functions.iter().flatten().find(|it| it.name == function)
    }

    /// The type of a predicate's answer, as stand-ins have it.
    pub fn answer_type(&self, predicate: &str) -> Option<Type> {
        self.named(predicate)?.returns.map(without_handles)
    }

    /// Whether the two would act alike from now on.
    pub fn acts_like(&self, other: &Self) -> bool {
        let meaning = |it: &KeptValue| (it.name.clone(), it.slot, it.is_shared);
        self.functions == other.functions
            && self.values.iter().map(meaning).eq(other.values.iter().map(meaning))
    }
}

impl StandIn {
    /// The names of the sandbox's functions that it calls.
    pub fn mapped_to<'a>(&self, code: &'a Code) -> Vec<&'a str> {
        fn gather(expr: &Expr, found: &mut Vec<u32>) {
            if let sandtable_runtime::code::Op::Host(function, _) = expr.op {
                found.push(function);
            }
            expr.operands().iter().for_each(|it| gather(it, found));
        }
        let mut found = Vec::new();
        for step in self.at_the_start.iter().chain(&self.then) {
            if let Step::Start { function, .. } = step {
                found.push(*function);
            }
            formulas_of(step).iter().for_each(|it| gather(&it.expr, &mut found));
        }
        for formula in [&self.answer, &self.seconds, &self.fails_if].into_iter().flatten() {
            gather(&formula.expr, &mut found);
        }
        found.into_iter().map(|it| code.functions[it as usize].name.as_str()).collect()
    }
}

/// The type that stand-ins have for one of the program's.
pub(crate) fn without_handles(ty: Type) -> Type {
    if matches!(ty, Type::Handle(_)) { Type::Any } else { ty }
}

fn formulas_of(step: &Step) -> &[Formula] {
    match step {
        Step::Bind(binding) => std::slice::from_ref(&binding.value),
        Step::Do(formula) | Step::Wait(formula) => std::slice::from_ref(formula),
        Step::Start { arguments, .. } => arguments,
        Step::Call(call) => &call.arguments,
        Step::Each(each) => std::slice::from_ref(&each.list),
    }
}
