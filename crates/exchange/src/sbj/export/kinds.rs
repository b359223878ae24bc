//! Finds what each value of type `any` can be, and so which Java class can hold each variable.
//!
//! No class takes everything: SimBionic refuses to bind a double to an `Object` (B9).

use std::collections::BTreeMap;

use sandtable_runtime::Value;
use sandtable_runtime::code::{Arithmetic, Code, Core, Expr, Op, Operator, Pure, Slot, Step, Type};

use super::survey::{all_steps, expressions, is_core, parts};

/// A set of the constants below.
pub(super) type Kinds = u8;
pub(super) const NULL: Kinds = 1;
pub(super) const BOOL: Kinds = 2;
pub(super) const NUMBER: Kinds = 4;
pub(super) const TEXT: Kinds = 8;
/// Lists and vectors, on which JavaScript's operators are not ours.
pub(super) const COMPOSITE: Kinds = 16;
const HANDLE: Kinds = 32;
const ALL: Kinds = 63;

pub(super) fn of_type(ty: Type) -> Kinds {
    match ty {
        Type::Bool => BOOL,
        Type::Int | Type::Float => NUMBER,
        Type::Agent => NUMBER | NULL,
        Type::Text | Type::Enum(_) => TEXT,
        Type::Vector | Type::List => COMPOSITE,
        Type::Handle(_) => HANDLE | NULL,
        Type::Any => ALL,
    }
}

pub(super) fn of_value(value: &Value) -> Kinds {
    match value {
        Value::Null => NULL,
        Value::Bool(_) => BOOL,
        Value::Int(_) | Value::Float(_) | Value::Agent(_) => NUMBER,
        Value::Text(_) | Value::Choice(_) => TEXT,
        Value::Vector(_) | Value::List(_) => COMPOSITE,
        _ => HANDLE,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    Integer,
    /// SimBionic's `Float` has only 32 bits.
    Double,
    Boolean,
    String,
    Object,
    /// An array of one item, for what may be a number or something else.
    Boxed,
}

impl Storage {
    pub fn of(ty: Type, kinds: Kinds) -> Self {
        match ty {
            Type::Int => Self::Integer,
            Type::Bool => Self::Boolean,
            Type::Text | Type::Enum(_) => Self::String,
            _ if kinds & NUMBER == 0 => Self::Object,
            _ if kinds & !(NUMBER | NULL) == 0 => Self::Double,
            _ => Self::Boxed,
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Integer => "java.lang.Integer",
            Self::Double => "java.lang.Double",
            Self::Boolean => "java.lang.Boolean",
            Self::String => "java.lang.String",
            Self::Object | Self::Boxed => "java.lang.Object",
        }
    }
}

pub(super) struct PossibleKinds<'a> {
    code: &'a Code,
    /// What the charts give to each variable of type `any`, by its variant (none for a global) and index.
    given: BTreeMap<(Option<u32>, u32), Kinds>,
}

impl<'a> PossibleKinds<'a> {
    pub fn of(code: &'a Code) -> Self {
        let (mut possible_kinds, steps) = (Self { code, given: BTreeMap::new() }, all_steps(code));
        let tests = code.conditions.iter().map(|it| &it.test.expr).flat_map(parts);
        // A condition does not say which variant it is in, so what it sets may be anything.
        for set in tests.filter(|it| is_core(it, Core::SetAgentGlobal)) {
            possible_kinds.give(0, set_global(code, set), ALL);
        }
        // A global that no chart binds is the host's to set, so all that are bound must be known first.
        for round in 0.. {
            let before = possible_kinds.given.clone();
            for &(variant, step) in &steps {
                for (slot, kinds) in possible_kinds.written(variant, step) {
                    possible_kinds.give(variant, slot, if round == 0 { 0 } else { kinds });
                }
            }
            if round > 0 && possible_kinds.given == before {
                break;
            }
        }
        possible_kinds
    }

    fn written(&self, variant: u32, step: &Step) -> Vec<(Option<Slot>, Kinds)> {
        let all = expressions(step).into_iter().flat_map(parts);
        let mut found: Vec<_> = (all.filter(|it| is_core(it, Core::SetAgentGlobal)))
            .map(|it| (set_global(self.code, it), self.expression(variant, &it.operands()[2])))
            .collect();
        match step {
            Step::Bind(it) => found.push((Some(it.slot), self.expression(variant, &it.value.expr))),
            Step::Call(call) => found
                .extend(call.outputs.iter().map(|it| (Some(it.slot), of_type(it.parameter.ty)))),
            _ => {}
        }
        found
    }

    fn give(&mut self, variant: u32, slot: Option<Slot>, kinds: Kinds) {
        if let Some(slot) = slot.filter(|it| it.ty == Type::Any) {
            *self.given.entry(key(variant, slot)).or_default() |= kinds;
        }
    }

    /// What the charts and its first value can put in a variable.
    fn stored(&self, variant: u32, slot: Slot) -> Kinds {
        if slot.ty != Type::Any {
            return of_type(slot.ty);
        }
        let given = self.given.get(&key(variant, slot)).copied().unwrap_or(0);
        if slot.is_global {
            return given | of_value(&self.code.globals.first_value(slot));
        }
        let variant = &self.code.variants[variant as usize];
        match self.code.behavior_of(variant).parameters.variables.iter().any(|it| it.1 == slot) {
            true => ALL,
            false => given | of_value(&variant.variables.first_value(slot)),
        }
    }

    /// How a variable is stored. For a global, any variant will do.
    pub fn storage(&self, variant: u32, slot: Slot) -> Storage {
        Storage::of(slot.ty, self.stored(variant, slot))
    }

    pub fn variable(&self, variant: u32, slot: Slot) -> Kinds {
        let is_the_hosts = slot.is_global && !self.given.contains_key(&key(variant, slot));
        if is_the_hosts { of_type(slot.ty) } else { self.stored(variant, slot) & of_type(slot.ty) }
    }

    pub fn expression(&self, variant: u32, expr: &Expr) -> Kinds {
        let either =
            |all: &[Expr]| all.iter().fold(0, |kinds, it| kinds | self.expression(variant, it));
        match &expr.op {
            _ if let Some(value) = expr.as_constant() => of_value(&value),
            _ if expr.ty != Type::Any => of_type(expr.ty),
            Op::Variable(slot) => self.variable(variant, *slot),
            Op::Convert(_) | Op::And(_) | Op::Or(_) | Op::Pure(Pure::Any, _) => {
                either(expr.operands())
            }
            Op::Choice(_) | Op::Pure(Pure::If, _) => either(&expr.operands()[1..]),
            Op::Sequence(items) => either(&items[items.len() - 1..]),
            Op::Dynamic(Operator::Arithmetic(Arithmetic::Add), pair) => {
                NUMBER | either(&**pair) & (TEXT | COMPOSITE)
            }
            Op::Dynamic(_, pair) => NUMBER | either(&**pair) & COMPOSITE,
            _ if is_action(self.code, expr) => NULL,
            _ => ALL,
        }
    }
}

fn key(variant: u32, slot: Slot) -> (Option<u32>, u32) {
    ((!slot.is_global).then_some(variant), slot.index)
}

/// The global that a `SetAgentGlobal` names, if that is written out.
pub(super) fn set_global(code: &Code, call: &Expr) -> Option<Slot> {
    code.globals.find(call.operands()[1].as_constant()?.as_text()?)
}

/// Whether an expression is a call that gives nothing.
pub(super) fn is_action(code: &Code, expr: &Expr) -> bool {
    match expr.op {
        Op::Host(function, _) => code.functions[function as usize].returns.is_none(),
        Op::Core(Core::MessageType | Core::MessageData | Core::ReadBoard, _) => false,
        Op::Core(..) => expr.ty == Type::Any,
        _ => matches!(expr.op, Op::Pure(Pure::None, _)),
    }
}
