//! Variables, constants and enum values, and the parts of vectors and lists.

use std::ops::Range;

use sandtable_model::expression::{self as syntax, Name};
use sandtable_model::{NameKind, ProblemKind, Remedy, closest, did_you_mean};
use sandtable_runtime::code::{Expr, Op, Pure, Slot, Type};

use super::{ITEM, Referent, Role, Scope};
use crate::symbols::Named;

impl Scope<'_> {
    /// Every variable and constant in sight, with its type. Locals come first.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Type)> {
        let locals = self.locals.authored().map(|(name, slot)| (name.as_str(), slot.ty));
        let locals = self.item.map(|ty| (ITEM, ty)).into_iter().chain(locals);
        let unhidden = self.symbols.values.iter().filter(|(name, named)| {
            let is_generated = matches!(named, Named::Variable(slot) if !slot.origin.is_authored());
            self.locals.find(name).is_none() && !is_generated
        });
        locals.chain(unhidden.map(|(name, named)| {
            let ty = match named {
                Named::Variable(slot) => slot.ty,
                Named::Constant(value) => value.ty,
                Named::Category(index) => Type::Enum(*index),
                Named::Group => Type::Text,
                Named::Shared(variable) => variable.ty,
            };
            (name.as_str(), ty)
        }))
    }

    /// The names of all enum values and descriptors.
    pub fn choices(&self) -> impl Iterator<Item = &str> {
        self.symbols.choices.keys().map(String::as_str)
    }

    pub(super) fn lookup(&self, name: &str) -> Option<Named> {
        self.locals
            .find(name)
            .map(Named::Variable)
            .or_else(|| self.symbols.values.get(name).cloned())
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.lookup(name).is_some() || (self.item.is_some() && name == ITEM)
    }

    pub(super) fn name(&mut self, name: &str, span: Range<usize>, hint: Option<Type>) -> Expr {
        self.record(name, Referent::Variable, &span);
        let read = match self.lookup(name) {
            Some(Named::Constant(value)) => return value,
            Some(Named::Variable(slot))
                if self.unset.contains(&slot) || self.symbols.unset.contains(&slot) =>
            {
                Expr::new(Op::Broken(format!("the first value of `{name}` has an error")), slot.ty)
            }
            Some(Named::Variable(slot)) => Expr::new(Op::Variable(slot), slot.ty),
            // Before the run nobody has a descriptor, so a category's name can only mean its root.
            Some(Named::Category(index))
                if self.role == Role::Constant
                    && hint == Some(Type::Enum(index))
                    && self.symbols.choices.get(name).is_some_and(|it| it.contains(&index)) =>
            {
                return self.choice(index, name, span);
            }
            Some(Named::Category(index)) => Expr::new(Op::Descriptor(index), Type::Enum(index)),
            Some(Named::Group | Named::Shared(_)) if !self.sees_the_run() => {
                return self.not_here(name, span);
            }
            Some(Named::Group) => self.group_name(name),
            Some(Named::Shared(variable)) => self.read_shared(name, &variable),
            None => return self.bare_choice(name, span, hint),
        };
        let is_descriptor = matches!(read.op, Op::Descriptor(_));
        if self.role == Role::Constant || (self.role == Role::Rule && is_descriptor) {
            self.not_here(name, span)
        } else {
            read
        }
    }

    /// Reports a name that exists, but may not be used in a text of this role.
    pub(super) fn not_here(&mut self, name: &str, span: Range<usize>) -> Expr {
        let (cause, remedy) = match self.role {
            Role::Expectation => (
                "a test only looks on from outside, so it cannot use",
                "Use attributes, globals, senses, and functions such as `IsDoing` and `Starts`.",
            ),
            Role::Watch => (
                "the debugger only looks on, so it cannot use",
                "Use variables, attributes, senses, and functions such as `IsDoing` and `Starts`.",
            ),
            _ if self.is_in_chart() => (
                "a behavior knows only what its agent senses, so it cannot use",
                "That is for tests. Keep what the agent must remember in a variable.",
            ),
            Role::Per => ("a group's `per` cannot use", "Use attributes, globals and predicates."),
            Role::Rule => (
                "a descriptor's rule cannot use",
                "Use attributes, globals and constants; a behavior can bind them.",
            ),
            _ => (
                "this value is fixed before the run, so it cannot use",
                "Give a plain value, and bind the other in a node.",
            ),
        };
        let remedy = Remedy::new(ProblemKind::NotAllowedHere, remedy);
        self.mistake("wrong-type", span, format!("{cause} `{name}`"), remedy)
    }

    fn no_variable(&mut self, name: &str, span: Range<usize>, remedy: Remedy) -> Expr {
        let cause = format!("there is no variable `{name}`");
        self.mistake("unknown-name", span, cause, remedy.expecting(NameKind::Variable))
    }

    fn bare_choice(&mut self, name: &str, span: Range<usize>, hint: Option<Type>) -> Expr {
        let symbols = self.symbols;
        match (symbols.choices.get(name).map(Vec::as_slice), hint) {
            (Some(owners), Some(Type::Enum(of))) if owners.contains(&of) => {
                self.choice(of, name, span)
            }
            (Some([only]), _) => {
                self.record(name, Referent::Choice(*only), &span);
                self.choice(*only, name, span)
            }
            (Some([first, ..]), _) => {
                self.record(name, Referent::AmbiguousChoice, &span);
                let remedy =
                    format!("Say which, as in `{}.{name}`.", self.type_name(Type::Enum(*first)));
                let cause = format!("several enums or categories have a `{name}`");
                self.mistake("unknown-name", span, cause, Remedy::for_unknown(name, remedy))
            }
            _ if self.is_only_asked => self.no_variable(name, span, "".into()),
            _ => {
                let values = || {
                    self.variables()
                        .map(|(name, _)| name)
                        .chain(self.choices())
                        .chain(["true", "false", "null"])
                };
                let function =
                    closest(name, symbols.callables().map(|callable| callable.name.as_str()));
                let remedy = if name == ITEM {
                    let remedy = "`it` is the item only within `Where`, `Some`, `All`, `Sum` and `Best`, after the list.";
                    Remedy::for_unknown(name, remedy)
                } else if symbols.event(name).is_some() && self.role == Role::Condition {
                    let event = syntax::quote_name(name);
                    Remedy::from(format!("To wait for the event, write `On({event})`."))
                        .with_rewrite(&event, format!("On({event})"))
                } else if let Some(function) =
                    function.filter(|it| *it == name || closest(name, values()).is_none())
                {
                    Remedy::respell(name, &format!("{function}()"))
                } else {
                    let otherwise = "Declare it as a local, a parameter or a global; if it is text, put it in quotation marks.";
                    did_you_mean(name, values(), otherwise)
                };
                self.no_variable(name, span, remedy)
            }
        }
    }

    pub(super) fn choice(&mut self, of: u32, name: &str, span: Range<usize>) -> Expr {
        let ty = Type::Enum(of);
        let values = self.symbols.choices_of(ty);
        match values.iter().position(|value| value == name) {
            Some(index) => Expr::new(Op::Number(index as f64), ty),
            None => {
                let remedy = did_you_mean(
                    name,
                    values.iter().map(String::as_str),
                    &format!("Use one of {}.", values.join(", ")),
                );
                let cause = format!("`{}` has no `{name}`", self.type_name(ty));
                self.mistake("unknown-name", span, cause, remedy)
            }
        }
    }

    /// The variable that a binding or an out parameter writes.
    pub(super) fn target(&mut self, name: &Name) -> Result<Slot, Expr> {
        match self.lookup(&name.text) {
            Some(Named::Variable(slot)) if !self.symbols.read_only.contains(&slot) => Ok(slot),
            Some(Named::Category(index)) => Ok(self.symbols.code.categories[index as usize].slot),
            Some(Named::Shared(_)) => {
                let cause =
                    format!("`{}` is shared, so only a binding in a node can set it", name.text);
                Err(self.mistake(
                    "wrong-type",
                    name.span.clone(),
                    cause,
                    "Use a local here, and set it from that.",
                ))
            }
            Some(Named::Group) => {
                let cause = format!("`{}` is a group, which holds no value", name.text);
                Err(self.mistake(
                    "wrong-type",
                    name.span.clone(),
                    cause,
                    "Set one of its shared variables.",
                ))
            }
            Some(Named::Constant(_) | Named::Variable(_)) => {
                let cause = format!("`{}` is a constant, which cannot change", name.text);
                let remedy = "Declare it as a global variable.";
                Err(self.mistake("wrong-type", name.span.clone(), cause, remedy))
            }
            None => {
                let otherwise = "Declare it as a local, a parameter or a global.";
                let remedy =
                    did_you_mean(&name.text, self.variables().map(|(name, _)| name), otherwise);
                Err(self.no_variable(&name.text, name.span.clone(), remedy))
            }
        }
    }

    pub(super) fn member(&mut self, of: &syntax::Expr, member: &Name) -> Expr {
        let is_a_choice = |name| {
            self.symbols
                .type_named(name)
                .is_some_and(|ty| self.symbols.choices_of(ty).contains(&member.text))
        };
        if let Some(event) = self.event_before_a_dot(of).filter(|event| !is_a_choice(&event.name)) {
            return self.event_part(event, &of.span, member);
        }
        let is_vector = |name| {
            matches!(
                self.lookup(name),
                Some(Named::Variable(Slot { ty: Type::Vector | Type::Any, .. }))
            )
        };
        if let Some(Type::Enum(index)) = of
            .as_name()
            .filter(|name| !is_vector(name))
            .and_then(|name| self.symbols.types.get(name))
        {
            self.record(of.as_name().unwrap_or_default(), Referent::Type, &of.span);
            if self.symbols.choices_of(Type::Enum(*index)).contains(&member.text) {
                self.record(&member.text, Referent::Choice(*index), &member.span);
            }
            return self.choice(*index, &member.text, member.span.clone());
        }
        let vector = self.expression(of, None);
        match ["x", "y", "z"].iter().position(|part| *part == member.text) {
            _ if matches!(vector.op, Op::Broken(_)) => vector,
            Some(part) if matches!(vector.ty, Type::Vector | Type::Any) => {
                let parts = vec![
                    self.convert(vector, Type::Vector),
                    Expr::new(Op::Number(part as f64), Type::Int),
                ];
                self.folded(Op::Pure(Pure::Item, parts), Type::Float)
            }
            _ => {
                let cause = format!(
                    "a value of type {} has no part `{}`",
                    self.type_name(vector.ty),
                    member.text
                );
                let remedy =
                    Remedy::for_unknown(&member.text, "Only a vector has parts: `x`, `y` and `z`.");
                self.mistake("unknown-name", member.span.clone(), cause, remedy)
            }
        }
    }

    pub(super) fn index(&mut self, of: &syntax::Expr, index: &syntax::Expr) -> Expr {
        let parts =
            vec![self.expect(of, Type::List, "`[…]`"), self.expect(index, Type::Float, "an index")];
        self.check_fit(&parts[1], Type::Int, &index.span, &"an index");
        self.folded(Op::Pure(Pure::Item, parts), Type::Any)
    }
}
