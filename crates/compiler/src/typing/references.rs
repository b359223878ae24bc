//! What each name in a text refers to. The checker records this as it resolves the names.

use std::ops::Range;

use sandtable_model::expression::{self as syntax, Call, ExprKind, Statement};
use sandtable_runtime::code::{Pure, Type};

use super::{Role, Scope};
use crate::Callable;
use crate::symbols::Target;

/// One name within a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub name: String,
    pub to: Referent,
    pub span: Range<usize>,
    /// Whether the name is written as a text, in quotation marks.
    pub is_quoted: bool,
}

/// What a name stands for. A variable hides a choice of the same name, and so comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Referent {
    /// Every bare name is listed as this, since a scenario's events also see the stand-ins' values.
    Variable,
    Global,
    Callable,
    /// A built-in function that the project hides, as `Core.Min` is where the project has its own `Min`.
    HiddenBuiltIn,
    Type,
    /// A value of the enum, or a descriptor of the category, that has this index.
    Choice(u32),
    Event,
    /// A parameter of the event that has this index.
    EventPart(usize),
    /// An outcome of the behavior that has this index.
    Outcome(u32),
    /// A name that several enums or categories have.
    AmbiguousChoice,
}

/// What an expression's place takes, which says what a quoted name or a bare choice there refers to.
#[derive(Clone, Copy)]
pub(super) enum Expected<'a> {
    Value(Type),
    BehaviorName,
    BehaviorOrActionName,
    GlobalName,
    /// The list that a built-in function passes on to a behavior.
    ArgumentsOf(&'a Callable),
}

impl<'a> Scope<'a> {
    /// The references in some statements, in the order of their text, even in the parts that are wrong.
    pub fn references(&mut self, statements: &[Statement], ty: Option<Type>) -> Vec<Reference> {
        self.role = Role::Condition;
        self.references = Some(Vec::new());
        for statement in statements {
            let hint = match statement {
                Statement::Expr(_) => ty,
                Statement::Binding(name, _) => {
                    self.record(&name.text, Referent::Variable, &name.span);
                    if let Some(item_type) = self.item_type_of_variable(&name.text) {
                        self.expect_with_items(
                            statement.value(),
                            (Type::List, Some(item_type)),
                            "",
                        );
                        continue;
                    }
                    let is_variable = self.is_variable(&name.text);
                    is_variable.then(|| self.name(&name.text, name.span.clone(), None).ty)
                }
            };
            self.expression(statement.value(), hint);
        }
        self.mistakes.clear();
        self.warnings.clear();
        let mut references = self.references.take().unwrap_or_default();
        references.sort_by_key(|reference| (reference.span.start, reference.to));
        references
    }

    pub(super) fn record(&mut self, name: &str, to: Referent, span: &Range<usize>) {
        self.record_as(name, to, span, false);
    }

    pub(super) fn record_as(
        &mut self,
        name: &str,
        to: Referent,
        span: &Range<usize>,
        is_quoted: bool,
    ) {
        if let Some(references) = &mut self.references {
            references.push(Reference { name: name.into(), to, span: span.clone(), is_quoted });
        }
    }

    /// Records the names in parts that the checker passes over, because what holds them is wrong.
    pub(super) fn record_unchecked(&mut self, parts: &[syntax::Expr]) {
        let (mistakes, warnings, addressees, roll_key) =
            (self.mistakes.len(), self.warnings.len(), self.addressees.len(), self.roll_key);
        parts.iter().for_each(|part| drop(self.expression(part, None)));
        self.mistakes.truncate(mistakes);
        self.warnings.truncate(warnings);
        self.addressees.truncate(addressees);
        self.roll_key = roll_key;
    }

    /// Records a call's flows, its name, and the names that its parameters give a meaning to.
    pub(super) fn record_call(&mut self, callable: &Callable, call: &Call) {
        self.flows_of_call(callable, &call.arguments);
        if self.references.is_none() {
            return;
        }
        let is_hidden =
            self.symbols.callable(&callable.name).is_none_or(|it| it.target != callable.target);
        let to = if is_hidden { Referent::HiddenBuiltIn } else { Referent::Callable };
        self.record(&call.name.text, to, &call.name.span);
        for (index, argument) in call.arguments.iter().enumerate() {
            if let Some(expected) = self.expected_by(callable, call, index) {
                self.record_expected(argument, expected);
            }
        }
    }

    fn expected_by(&self, callable: &Callable, call: &Call, index: usize) -> Option<Expected<'a>> {
        let parameter = callable.parameters.get(index)?;
        let named_before = || match &call.arguments[..index].last()?.kind {
            ExprKind::Text(name) => Some(name.as_str()),
            _ => None,
        };
        Some(match (callable.name.as_str(), parameter.name.as_str()) {
            _ if !callable.is_built_in() => Expected::Value(parameter.ty),
            (_, "name") if callable.is_only_for_watching() => Expected::BehaviorOrActionName,
            (_, "behavior") => Expected::BehaviorName,
            (_, "global") => Expected::GlobalName,
            (_, "arguments") => Expected::ArgumentsOf(self.symbols.callable(named_before()?)?),
            ("SetAgentGlobal", "value") => {
                Expected::Value(self.symbols.settable_type(named_before()?).ok()?)
            }
            _ => Expected::Value(parameter.ty),
        })
    }

    /// Records the names that may become an expression's value, and whose meaning its place gives.
    pub(super) fn record_expected(&mut self, source: &syntax::Expr, expected: Expected) {
        if self.references.is_none() {
            return;
        }
        let symbols = self.symbols;
        let is_quoted = matches!(source.kind, ExprKind::Text(_));
        let results = match (&source.kind, expected) {
            (ExprKind::Text(name) | ExprKind::Name(name), _) => {
                let to = match expected {
                    Expected::Value(ty @ Type::Enum(of))
                        if symbols.choices_of(ty).contains(name) =>
                    {
                        Referent::Choice(of)
                    }
                    _ if !is_quoted => return,
                    Expected::GlobalName => Referent::Global,
                    Expected::BehaviorName if symbols.is_behavior(name) => Referent::Callable,
                    Expected::BehaviorOrActionName if symbols.callable(name).is_some() => {
                        Referent::Callable
                    }
                    _ => return,
                };
                return self.record_as(name, to, &source.span, is_quoted);
            }
            (ExprKind::List(items), Expected::ArgumentsOf(behavior)) => {
                for (item, parameter) in items.iter().zip(&behavior.parameters) {
                    self.record_expected(item, Expected::Value(parameter.ty));
                }
                return;
            }
            (ExprKind::Sequence(items), _) => items,
            (ExprKind::Call(call), _)
                if self.called_by(source).is_some_and(|it| {
                    matches!(it.target, Target::Pure(Pure::Any | Pure::Text))
                }) =>
            {
                call.arguments.get(..1).unwrap_or_default()
            }
            _ => self.branches(source).unwrap_or_default(),
        };
        results.iter().for_each(|result| self.record_expected(result, expected));
    }
}
