//! Makes expressions fit our types without changing what they give.
//!
//! Operators on values of type `any` follow JavaScript, so whatever the checker would refuse is put in `Any(…)`.

use std::collections::BTreeMap;

use sandtable_compiler::{Callable, CallableKind, Scope, Symbols, Type, compile};
use sandtable_model::Place;
use sandtable_model::expression::{Binary, Call, Expr, ExprKind, Role, Statement};

use super::draft::Draft;
use super::functions::ArgumentTypes;
use super::nulls::{Names, Var};
use super::syntax::{as_built_in, built_in, first_outcome, print_unless_same, statements};

/// Gives the types of the arguments that the host's functions get.
pub(super) fn fit(draft: &mut Draft, declared: &BTreeMap<Var, String>) -> ArgumentTypes {
    let symbols = compile(&draft.project(), None).symbols;
    let mut given = ArgumentTypes::new();
    let is_ours = |text: &String| !draft.foreign.contains(text);

    let var = |name: &str| Var::Global(name.into());
    let mut fitter = Fitter {
        scope: Scope::global(&symbols),
        symbols: &symbols,
        declared,
        var: &var,
        given: &mut given,
    };
    for global in draft
        .globals
        .constants
        .iter_mut()
        .chain(&mut draft.globals.variables)
        .filter(|it| is_ours(&it.value))
    {
        global.value =
            fitter.text(&global.value, |fitter, value| fitter.bound(&global.name, value));
    }
    for (index, (_, behavior)) in draft.behaviors.iter_mut().enumerate() {
        let original = behavior.clone();
        for (position, variant) in behavior.variants.iter_mut().enumerate() {
            let var =
                |name: &str| Names { behavior: (index, &original), variant: position }.var(name);
            let scope = Scope::of(&symbols, &original, variant);
            let mut fitter =
                Fitter { scope, symbols: &symbols, declared, var: &var, given: &mut given };
            for (_, role, text) in variant.texts_mut(&Place::default()) {
                let fitted = fitter.text(text, |fitter, value| {
                    if role == Role::Condition {
                        fitter.require(value, Type::Bool);
                    }
                });
                if is_ours(text) {
                    *text = fitted;
                }
            }
        }
    }
    given
}

struct Fitter<'a> {
    scope: Scope<'a>,
    symbols: &'a Symbols,
    declared: &'a BTreeMap<Var, String>,
    var: &'a dyn Fn(&str) -> Var,
    given: &'a mut ArgumentTypes,
}

fn wrap(expression: &mut Expr, function: &str) {
    *expression = built_in(function, vec![std::mem::replace(expression, ExprKind::Null.into())]);
}

impl<'a> Fitter<'a> {
    fn callable(&self, call: &Call) -> Option<&'a Callable> {
        match call.receiver {
            Some(_) => self.symbols.built_in(&call.name.text),
            None => self.symbols.callable(&call.name.text),
        }
    }

    /// `finish` sees each statement that is no binding.
    fn text(&mut self, text: &str, finish: impl Fn(&mut Self, &mut Expr)) -> String {
        let mut statements = statements(text);
        for statement in &mut statements {
            self.expression(statement.value_mut());
            match statement {
                Statement::Binding(name, value) => self.bound(&name.text, value),
                Statement::Expr(value) => finish(self, value),
            }
            self.shorten(statement.value_mut());
        }
        print_unless_same(text, &statements)
    }

    fn expression(&mut self, expression: &mut Expr) {
        for child in expression.children_mut() {
            self.expression(child);
        }
        if let ExprKind::Call(call) = &mut expression.kind {
            let parameters = self.callable(call).map_or(&[][..], |callable| &callable.parameters);
            for (position, (argument, parameter)) in
                call.arguments.iter_mut().zip(parameters).enumerate()
            {
                // JavaScript's own functions read a number out of text.
                if call.receiver.is_some()
                    && parameter.ty == Type::Float
                    && !self.scope.fits(argument, Type::Float)
                {
                    wrap(argument, "Float");
                }
                self.require(argument, parameter.ty);
                if call.receiver.is_none() {
                    self.given
                        .entry((call.name.text.clone(), position))
                        .or_default()
                        .push(self.scope.type_of(argument));
                }
            }
        } else if self.scope.type_of(expression).is_none() {
            self.loosen_operands(expression);
        }
    }

    /// Tries each operand in `Any(…)`, and then all of them.
    fn loosen_operands(&mut self, expression: &mut Expr) {
        let count = expression.children().len();
        for only in (0..count.min(3)).map(Some).chain([None]) {
            let mut trial = expression.clone();
            for (index, child) in trial.children_mut().into_iter().enumerate() {
                if only.is_none_or(|only| only == index) && child.kind != ExprKind::Null {
                    wrap(child, "Any");
                }
            }
            if self.scope.type_of(&trial).is_some() {
                return *expression = trial;
            }
        }
    }

    fn require(&mut self, expression: &mut Expr, ty: Type) {
        let is_textual = |found| matches!((found, ty), (Type::Text, Type::Enum(_)));
        match self.scope.type_of(expression) {
            Some(found) if !is_textual(found) && !self.scope.fits(expression, ty) => {
                wrap(expression, if ty == Type::Text { "Text" } else { "Any" });
            }
            _ => {}
        }
    }

    fn declared_type(&self, name: &str) -> Option<&str> {
        self.declared.get(&(self.var)(name)).map(String::as_str)
    }

    /// A binding converts to the type that SimBionic declared, also where ours is now `any`.
    fn bound(&mut self, name: &str, value: &mut Expr) {
        let Some((_, ty)) = self.scope.variables().find(|(other, _)| *other == name) else {
            return;
        };
        match self.declared_type(name) {
            Some("float") => self.convert(value, "float", ty == Type::Any),
            Some("int") if ty == Type::Any => self.convert(value, "int", true),
            _ => {}
        }
        self.require(value, ty);
    }

    /// Converting a null would make it zero, so for a variable that `keeps_null` only what is not null is converted.
    fn convert(&mut self, value: &mut Expr, type_name: &str, keeps_null: bool) {
        let function = if type_name == "int" { "Int" } else { "Float32" };
        let first = first_outcome(value);
        if first < value.children().len() {
            let outcomes = value.children_mut().into_iter().skip(first);
            return outcomes.for_each(|outcome| self.convert(outcome, type_name, keeps_null));
        }
        let is_already = match &value.kind {
            ExprKind::Null => true,
            ExprKind::Int(int) => type_name == "int" || f64::from(*int as f32) == f64::from(*int),
            ExprKind::Float(float) => type_name == "float" && f64::from(*float as f32) == *float,
            ExprKind::Name(other) => self.declared_type(other) == Some(type_name),
            ExprKind::Call(call) => self.callable(call).is_some_and(|callable| {
                callable.kind == CallableKind::Action
                    || (callable.is_built_in() && callable.name == function)
            }),
            _ => false,
        };
        if is_already {
            return;
        }
        let may_be_null =
            keeps_null && value.as_name().is_some() && self.scope.type_of(value) == Some(Type::Any);
        let unconverted = Box::new(value.clone());
        self.require(value, Type::Float);
        wrap(value, function);
        if may_be_null {
            let null = || Expr::from(ExprKind::Null);
            let test = ExprKind::Binary(Binary::Equal, unconverted, Box::new(null()));
            *value = ExprKind::Choice(Box::new([test.into(), null(), value.clone()])).into();
        }
    }

    /// Drops the `Core.` wherever the project does not hide the built-in function.
    fn shorten(&self, expression: &mut Expr) {
        let is_in_sight =
            |name: &str| self.symbols.callable(name).is_some_and(|callable| callable.is_built_in());
        if as_built_in(expression).is_some_and(|call| is_in_sight(&call.name.text))
            && let ExprKind::Call(call) = &mut expression.kind
        {
            call.receiver = None;
        }
        expression.children_mut().into_iter().for_each(|child| self.shorten(child));
    }
}
