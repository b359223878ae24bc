//! Gives expressions their names and types, and turns them into code.
//!
//! A part that is wrong is noted as a [`Mistake`] and becomes [`Op::Broken`] of type `any`, which
//! fits everywhere, so one mistake is reported once and those beside it are still found.

mod calls;
mod declared;
mod each;
mod events;
mod flows;
pub(crate) mod holders;
mod labels;
mod lists;
mod names;
mod operators;
mod ranges;
mod references;
mod statements;
mod timers;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::Range;

use sandtable_model::expression::{self as syntax, ExprKind, Role, SyntaxError};
use sandtable_model::{Behavior, Place, Problem, ProblemKind, Remedy, Severity, Variant};
use sandtable_runtime::code::{Expr, Formula, Layout, Op, Slot, Type, key_of};
use sandtable_runtime::{Value, fold};

use crate::repeats::duplicate;
use crate::{Callable, Symbols};
pub(crate) use declared::category_read;
use holders::Flow;
pub use lists::ITEM;
use references::Expected;
pub use references::{Reference, Referent};

/// Something wrong within one expression's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub rule: &'static str,
    pub kind: ProblemKind,
    pub span: Range<usize>,
    pub cause: String,
    pub remedy: String,
}

impl Mistake {
    pub(crate) fn new(
        rule: &'static str,
        span: Range<usize>,
        cause: impl Into<String>,
        remedy: impl Into<Remedy>,
    ) -> Self {
        let Remedy { kind, text: remedy } = remedy.into();
        Self { rule, kind, span, cause: cause.into(), remedy }
    }

    pub fn at(self, text: &Place) -> Problem {
        let Self { rule, kind, span, cause, remedy } = self;
        Problem::error(rule, text.within(span), cause, Remedy::new(kind, remedy))
    }
}

impl From<SyntaxError> for Mistake {
    fn from(SyntaxError { span, cause, remedy }: SyntaxError) -> Self {
        Self::new("syntax", span, cause, remedy)
    }
}

/// The names that one variant's expressions can see.
#[derive(Clone)]
pub struct Scope<'a> {
    symbols: &'a Symbols,
    /// The behavior or the stand-in's function whose parameters are in sight, and the position of the behavior's variant.
    function: Option<&'a Callable>,
    variant: usize,
    pub(crate) locals: Layout,
    /// The locals whose first value is wrong.
    unset: Vec<Slot>,
    role: Role,
    mistakes: Vec<Mistake>,
    /// Whether it is only asked if an expression is right, so that finding a remedy would be wasted.
    is_only_asked: bool,
    /// What is probably a mistake, but compiles as it is written.
    warnings: Vec<Mistake>,
    /// Tells the next `Chance` or `Rate` from every other, and stays the same through edits elsewhere.
    roll_key: u32,
    /// The hash of the id of the element or connector, which is a `Cooldown`'s key.
    element_key: u32,
    /// The type of `it`, where that stands for an item of a list.
    item: Option<Type>,
    /// The type of the items of each local that is a list with one.
    item_types: BTreeMap<String, Type>,
    /// The type of the items of the list that a whole text must give.
    wanted_items: Option<Type>,
    /// Whether bindings are on a path that is only being tried, and must be able to be undone.
    pub(crate) is_on_trial: bool,
    /// The events that the condition waits for whose bindings are being checked.
    pub(crate) awaited: Vec<String>,
    /// The agents, groups, teams and sides that were named, with where.
    addressees: Vec<(String, Range<usize>)>,
    /// The names resolved so far. They are recorded only while [`Self::references`] asks for them.
    references: Option<Vec<Reference>>,
    /// The flows of texts that have not been handed over yet.
    pub(crate) flows: Vec<Flow>,
    /// The behaviors that have been called or started, and the catalog's functions that have been called.
    pub(crate) callees: BTreeSet<String>,
}

impl<'a> Scope<'a> {
    /// The scope outside any behavior.
    pub fn global(symbols: &'a Symbols) -> Self {
        Self {
            symbols,
            function: None,
            variant: 0,
            locals: Layout::default(),
            unset: Vec::new(),
            role: Role::Condition,
            mistakes: Vec::new(),
            is_only_asked: false,
            warnings: Vec::new(),
            roll_key: 0,
            element_key: 0,
            item: None,
            item_types: BTreeMap::new(),
            wanted_items: None,
            is_on_trial: false,
            awaited: Vec::new(),
            addressees: Vec::new(),
            references: None,
            flows: Vec::new(),
            callees: BTreeSet::new(),
        }
    }

    /// A scope to which the function's parameters are still to be added.
    pub(crate) fn of_function(symbols: &'a Symbols, function: Option<&'a Callable>) -> Self {
        Self { function, ..Self::global(symbols) }
    }

    pub fn of(symbols: &'a Symbols, behavior: &Behavior, variant: &Variant) -> Self {
        Self::declaring(symbols, behavior, variant, &Place::default(), &mut Vec::new())
    }

    pub(crate) fn declaring(
        symbols: &'a Symbols,
        behavior: &Behavior,
        variant: &Variant,
        place: &Place,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let index = symbols.code.find_behavior(&behavior.name);
        let mut locals = index
            .map(|index| symbols.code.behaviors[index as usize].parameters.clone())
            .unwrap_or_default();
        let mut unset = Vec::new();
        let parameters = behavior.parameters.iter().map(|it| (&it.name, &it.type_name));
        let declared = parameters.chain(variant.locals.iter().map(|it| (&it.name, &it.type_name)));
        let item_types = declared
            .filter_map(|(name, type_name)| {
                symbols.item_type_in(type_name).map(|ty| (name.clone(), ty))
            })
            .collect();
        for (place, local) in place.items("locals", &variant.locals) {
            if locals.find(&local.name).is_some() {
                problems.push(duplicate(&local.name, place.field("name")));
                continue;
            }
            let ty = symbols.resolve_type(&local.type_name, place.field("type"), problems);
            let types = (ty, symbols.item_type_in(&local.type_name));
            let first = symbols.fixed_value(&local.value, types, place.field("value"), problems);
            let slot = locals.add(&local.name, false, ty, first.clone().unwrap_or(ty.zero()));
            unset.extend(first.is_none().then_some(slot));
        }
        let mut scope = Self {
            variant: place.index_in("variants").unwrap_or_default(),
            locals,
            unset,
            item_types,
            ..Self::of_function(symbols, symbols.callable(&behavior.name))
        };
        scope.declare_items(variant);
        scope
    }

    pub fn symbols(&self) -> &'a Symbols {
        self.symbols
    }

    /// Adds a local. A type that does not exist is taken as `any`.
    pub fn know(&mut self, name: &str, type_name: &str) {
        let ty = self.symbols.type_named(type_name).unwrap_or(Type::Any);
        self.item_types
            .extend(self.symbols.item_type_in(type_name).map(|ty| (name.to_owned(), ty)));
        self.locals.add(name, false, ty, ty.zero());
    }

    /// What is wrong with a text, if it were used in this role.
    pub fn check(&mut self, text: &str, role: Role) -> Vec<Mistake> {
        match role {
            Role::Node | Role::Step | Role::Binding => drop(self.steps(text, role)),
            Role::Condition | Role::Rule | Role::Expectation => drop(self.test(text, role)),
            Role::Argument | Role::Words | Role::Watch => {
                drop(self.formula(text, Type::Any, role, "an argument"))
            }
            Role::List => drop(self.formula(text, Type::List, role, "an Each node")),
            Role::Weight => drop(self.formula(text, Type::Float, role, "a weight")),
            Role::Per => drop(self.formula(text, Type::Any, role, "this")),
            Role::FirstValue | Role::Constant => drop(self.fixed(text, Type::Any, role)),
        }
        self.warnings.clear();
        std::mem::take(&mut self.mistakes)
    }

    /// Hands over the warnings found since the last report, as problems in one text.
    pub fn warnings(&mut self, text: &Place) -> Vec<Problem> {
        let problem =
            |warning: Mistake| Problem { severity: Severity::Warning, ..warning.at(text) };
        self.warnings.drain(..).map(problem).collect()
    }

    /// The warnings of a text on its own, where this type is wanted.
    pub fn warnings_of(mut self, text: &str, ty: Type, place: &Place) -> Vec<Problem> {
        self.formula(text, ty, Role::Watch, "this");
        self.warnings(place)
    }

    /// An expression that may use whatever is in scope.
    pub(crate) fn expression_of(&mut self, text: &str, ty: Type) -> Result<Formula, Vec<Mistake>> {
        let formula = self.formula(text, ty, Role::Argument, "this");
        self.finish(formula)
    }

    /// What has been compiled, unless there were mistakes in it.
    pub(crate) fn finish<T>(&mut self, compiled: T) -> Result<T, Vec<Mistake>> {
        if self.mistakes.is_empty() {
            Ok(compiled)
        } else {
            Err(std::mem::take(&mut self.mistakes))
        }
    }

    /// A test's condition.
    pub fn expectation(&mut self, text: &str) -> Result<Expr, Vec<Mistake>> {
        let expr = self.test(text, Role::Expectation).expr;
        self.finish(expr)
    }

    /// An expression that looks on from outside, and changes nothing.
    pub fn onlooking(&mut self, text: &str, ty: Type) -> Result<Expr, Vec<Mistake>> {
        let expr = self.formula(text, ty, Role::Watch, "this").expr;
        self.finish(expr)
    }

    /// An expression that looks on from outside, and must give a number or a bool.
    pub fn quantity(&mut self, text: &str) -> Result<Expr, Vec<Mistake>> {
        let mut expr = self.onlooking(text, Type::Any)?;
        if let (Op::Convert(inner), true) = (&expr.op, expr.span.is_empty()) {
            expr = (**inner).clone();
        }
        match expr.ty {
            Type::Any if matches!(expr.op, Op::Constant(Value::Bool(_))) => {
                self.onlooking(text, Type::Bool)
            }
            Type::Any if matches!(expr.op, Op::Constant(Value::Int(_))) => {
                self.onlooking(text, Type::Int)
            }
            Type::Bool | Type::Int | Type::Float | Type::Any => Ok(expr),
            other => Err(vec![Mistake::new(
                "wrong-type",
                0..text.len(),
                format!(
                    "a measure needs a number or a condition, but this is {}",
                    self.type_name(other)
                ),
                "Compare it with something, as in `… == …`.",
            )]),
        }
    }

    /// The agents, groups, teams and sides that were named. Only a scenario knows whether they are right.
    pub fn addressees(&self) -> &[(String, Range<usize>)] {
        &self.addressees
    }

    /// An expression's type, or none if anything in it is wrong.
    pub fn type_of(&mut self, expression: &syntax::Expr) -> Option<Type> {
        (self.role, self.is_only_asked) = (Role::Condition, true);
        let ty = self.expression(expression, None).ty;
        self.is_only_asked = false;
        std::mem::take(&mut self.mistakes).is_empty().then_some(ty)
    }

    /// Whether an expression is right, and can go where this type is wanted.
    pub fn fits(&mut self, expression: &syntax::Expr, ty: Type) -> bool {
        (self.role, self.is_only_asked) = (Role::Condition, true);
        self.expect_whole(expression, ty, "");
        self.is_only_asked = false;
        std::mem::take(&mut self.mistakes).is_empty()
    }

    /// The value of a text that reads no variable.
    pub fn constant(&mut self, text: &str, ty: Type) -> Result<Value, Vec<Mistake>> {
        self.fixed(text, ty, Role::Constant).ok_or_else(|| std::mem::take(&mut self.mistakes))
    }

    pub(crate) fn fixed(&mut self, text: &str, ty: Type, role: Role) -> Option<Value> {
        let formula = self.formula(text, ty, role, "this value");
        self.work_out(&formula.expr, 0..text.len())
    }

    /// The first value of an agent who is given no values of its own, and the formula if those would change it.
    pub(crate) fn first_value(&mut self, text: &str, ty: Type) -> (Option<Value>, Option<Expr>) {
        let formula = self.formula(text, ty, Role::FirstValue, "this value").expr;
        let value = self.work_out(&formula, 0..text.len());
        let follows = value.is_some() && declared::follows_the_agent(&formula);
        (value, follows.then_some(formula))
    }

    fn work_out(&mut self, expr: &Expr, span: Range<usize>) -> Option<Value> {
        if !self.mistakes.is_empty() {
            return None;
        }
        let folded = fold(&self.symbols.code, expr);
        folded
            .map_err(|fault| {
                let remedy = "Give a value that can be worked out.";
                self.mistake("wrong-type", span, fault.message(), remedy)
            })
            .ok()
    }

    pub(crate) fn test(&mut self, text: &str, role: Role) -> Formula {
        self.formula(
            text,
            Type::Bool,
            role,
            if role == Role::Rule { "a rule" } else { "a condition" },
        )
    }

    pub(crate) fn formula(&mut self, text: &str, ty: Type, role: Role, purpose: &str) -> Formula {
        self.role = role;
        let expr = match syntax::parse(text) {
            Ok(parsed) => self.expect_whole(&parsed, ty, purpose),
            Err(error) => self.broken_as(ty, error.into()),
        };
        Formula { text: text.into(), expr }
    }

    pub(crate) fn has_mistakes(&self) -> bool {
        !self.mistakes.is_empty()
    }

    /// Whether there are mistakes, warnings or flows to hand over.
    pub(crate) fn has_findings(&self) -> bool {
        !(self.mistakes.is_empty() && self.warnings.is_empty() && self.flows.is_empty())
    }

    /// Hands over the mistakes and warnings found since the last report, as problems in one text.
    pub(crate) fn report(&mut self, text: &Place, problems: &mut Vec<Problem>) {
        problems.extend(self.mistakes.drain(..).map(|mistake| mistake.at(text)));
        problems.append(&mut self.warnings(text));
    }

    /// Says which element or connector the next texts belong to.
    pub(crate) fn enter(&mut self, id: &str) {
        (self.roll_key, self.element_key) = (key_of(id), key_of(id));
    }

    fn next_roll_key(&mut self) -> u32 {
        self.roll_key = self.roll_key.wrapping_add(0x9e37_79b9);
        self.roll_key
    }

    fn mistake(
        &mut self,
        rule: &'static str,
        span: Range<usize>,
        cause: impl Into<String>,
        remedy: impl Into<Remedy>,
    ) -> Expr {
        self.broken_as(Type::Any, Mistake::new(rule, span, cause, remedy))
    }

    fn broken_as(&mut self, ty: Type, mistake: Mistake) -> Expr {
        let broken = Expr::new(Op::Broken(mistake.cause.clone()), ty);
        self.mistakes.push(mistake);
        broken
    }

    fn type_name(&self, ty: Type) -> &'a str {
        self.symbols.type_name(ty)
    }

    /// An expression, brought to the type that its place needs.
    fn expect(&mut self, source: &syntax::Expr, ty: Type, purpose: impl Display) -> Expr {
        let found = self.expression(source, Some(ty));
        self.bring(found, source, ty, &purpose)
    }

    /// As [`Self::expect`], for all of a text. One that must be a bool is a condition, unless it is a value to be kept.
    fn expect_whole(&mut self, source: &syntax::Expr, ty: Type, purpose: &str) -> Expr {
        match (ty, self.role) {
            (Type::Bool, Role::FirstValue | Role::Constant) => self.expect(source, ty, purpose),
            (Type::Bool, _) => self.condition(source, purpose),
            _ => self.expect_with_items(source, (ty, self.wanted_items), purpose),
        }
    }

    fn bring(
        &mut self,
        found: Expr,
        source: &syntax::Expr,
        ty: Type,
        purpose: &dyn Display,
    ) -> Expr {
        if let (Type::Enum(of), Some(Value::Text(name))) = (ty, found.as_constant()) {
            let choice = self.choice(of, &name, source.span.clone());
            return Expr { ty, ..choice };
        }
        if can_convert(found.ty, ty) {
            self.check_fit(&found, ty, &source.span, purpose);
            return self.convert(found, ty);
        }
        let cause = format!(
            "{purpose} needs {}, but this is {}",
            self.type_name(ty),
            self.type_name(found.ty)
        );
        let remedy = match (ty, found.ty) {
            (Type::Bool, Type::Int | Type::Float) => {
                "Compare it with a number, as in `… > 0`.".to_owned()
            }
            (Type::Bool, Type::Agent | Type::Handle(_)) => {
                "Compare it with null, as in `… != null`.".to_owned()
            }
            (Type::Vector, Type::Int | Type::Float) => {
                "Write a place as `Vector(x, y)`.".to_owned()
            }
            (Type::Text, _) => "Put it in `Text(…)`.".to_owned(),
            (Type::Int | Type::Float, Type::Text) => {
                "Write a number, without quotation marks.".to_owned()
            }
            (Type::Enum(_), _) => format!("Use one of {}.", self.symbols.choices_of(ty).join(", ")),
            _ => format!("Give a value of type {}.", self.type_name(ty)),
        };
        let remedy = match (ty, &source.kind, Remedy::from(remedy)) {
            (Type::Text, _, remedy) => remedy.with_rewrite(source, format!("Text({source})")),
            (Type::Int | Type::Float, ExprKind::Text(text), remedy)
                if text.parse().is_ok_and(f64::is_finite) =>
            {
                remedy.with_rewrite(source, text)
            }
            (.., remedy) => remedy,
        };
        self.broken_as(ty, Mistake::new("wrong-type", source.span.clone(), cause, remedy))
    }

    fn convert(&self, found: Expr, ty: Type) -> Expr {
        // Only what is stored or answered is surely within an int's range.
        let may_overflow = ty == Type::Int && !matches!(found.op, Op::Variable(_) | Op::Host(..));
        if found.ty == ty && !may_overflow {
            found
        } else {
            self.folded(Op::Convert(Box::new(found)), ty)
        }
    }

    /// Works an operation out now if its operands are constants. One that would fail is left for the run.
    fn folded(&self, op: Op, ty: Type) -> Expr {
        let expr = Expr::new(op, ty);
        let is_fixed = expr
            .operands()
            .iter()
            .all(|operand| matches!(operand.op, Op::Number(_) | Op::Constant(_)));
        match is_fixed.then(|| fold(&self.symbols.code, &expr)) {
            Some(Ok(value)) => Expr::constant(value, ty),
            _ => expr,
        }
    }

    /// The hint only chooses among enum values that share a name.
    pub(crate) fn expression(&mut self, source: &syntax::Expr, hint: Option<Type>) -> Expr {
        if let Some(ty) = hint {
            self.record_expected(source, Expected::Value(ty));
        }
        let span = source.span.clone();
        let expr = match &source.kind {
            ExprKind::Null => Expr::constant(Value::Null, Type::Any),
            ExprKind::Bool(flag) => Expr::constant((*flag).into(), Type::Bool),
            ExprKind::Int(int) => Expr::constant((*int).into(), Type::Int),
            ExprKind::Float(float) => {
                self.check_literal(*float, &span);
                Expr::constant((*float).into(), Type::Float)
            }
            ExprKind::Text(text) => Expr::constant(text.as_str().into(), Type::Text),
            ExprKind::Name(name) if self.item.is_some() && name == ITEM => self.item(&span),
            ExprKind::Name(name) => self.name(name, span.clone(), hint),
            ExprKind::Member(of, member) => self.member(of, member),
            ExprKind::Index(of, index) => self.index(of, index),
            ExprKind::Call(_) if let Some(inner) = self.symbols.negated_by(source) => {
                self.unary(syntax::Unary::Not, inner)
            }
            ExprKind::Call(call) => self.call(call, span.clone()),
            ExprKind::Unary(operator, of) => self.unary(*operator, of),
            ExprKind::Binary(operator, left, right) => {
                self.binary(*operator, left, right, span.clone())
            }
            ExprKind::Choice(parts) => self.conditional(parts, hint),
            ExprKind::List(items) => {
                let items = items.iter().map(|item| self.expression(item, None)).collect();
                self.folded(Op::List(items), Type::List)
            }
            ExprKind::Sequence(items) => {
                let items: Vec<Expr> =
                    items.iter().map(|item| self.expression(item, hint)).collect();
                let ty = items.last().map_or(Type::Any, |last| last.ty);
                self.folded(Op::Sequence(items), ty)
            }
        };
        let expr = Expr { span: span.start as u32..span.end as u32, ..expr };
        match self.type_as_an_item(source) {
            Some(ty) if expr.ty == Type::Any => {
                Expr { span: expr.span.clone(), ..self.convert(expr, ty) }
            }
            _ => expr,
        }
    }
}

/// Whether a value of one type may go where another is wanted. From `any` or text, it is checked in the run.
fn can_convert(from: Type, to: Type) -> bool {
    from == to
        || matches!(
            (from, to),
            (Type::Any, _)
                | (_, Type::Any)
                | (Type::Int, Type::Float)
                | (Type::Float, Type::Int)
                | (Type::Text, Type::Enum(_))
                | (Type::Enum(_), Type::Text)
        )
}
