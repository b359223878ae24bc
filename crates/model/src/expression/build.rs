//! Builds syntax trees that stand in no source text. Printing one quotes its names and texts, and adds its brackets.

use std::ops::Not;

use super::parser::MOST_DEPTH;
use super::{Binary, Call, Expr, ExprKind, Name, Statement, Unary};

pub fn null() -> Expr {
    ExprKind::Null.into()
}

pub fn text(text: &str) -> Expr {
    ExprKind::Text(text.to_owned()).into()
}

/// A variable, a constant or a category.
pub fn name(name: &str) -> Expr {
    ExprKind::Name(name.to_owned()).into()
}

pub fn list(items: impl IntoIterator<Item = Expr>) -> Expr {
    ExprKind::List(items.into_iter().collect()).into()
}

/// A call of a built-in function, which no name of the project's can hide.
pub fn core(function: &str, arguments: impl Into<Vec<Expr>>) -> Expr {
    let receiver = Some(Box::new(name("Core")));
    ExprKind::Call(Call::new(receiver, function.into(), arguments.into())).into()
}

pub fn bind(variable: &str, value: impl Into<Expr>) -> Statement {
    Statement::Binding(variable.into(), value.into())
}

pub fn increment(variable: &str) -> Statement {
    bind(variable, name(variable).binary(Binary::Add, 1))
}

impl Expr {
    pub fn binary(self, operator: Binary, right: impl Into<Self>) -> Self {
        ExprKind::Binary(operator, Box::new(self), Box::new(right.into())).into()
    }

    /// `self + a + b + …`, or the like with another operator.
    ///
    /// A chain that is too deep for the parser is cut just past that depth. It is refused all the same, and
    /// printing it cannot overflow the stack.
    pub fn chain(self, operator: Binary, others: impl IntoIterator<Item = Self>) -> Self {
        others.into_iter().take(MOST_DEPTH).fold(self, |left, right| left.binary(operator, right))
    }

    /// `self ? then : otherwise`
    pub fn choose(self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        ExprKind::Choice(Box::new([self, then.into(), otherwise.into()])).into()
    }

    /// `self[index]`
    pub fn at(self, index: impl Into<Self>) -> Self {
        ExprKind::Index(Box::new(self), Box::new(index.into())).into()
    }

    /// `self.member`
    pub fn member(self, member: &str) -> Self {
        ExprKind::Member(Box::new(self), member.into()).into()
    }
}

impl Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        ExprKind::Unary(Unary::Not, Box::new(self)).into()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), span: 0..0 }
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Self {
        ExprKind::Bool(value).into()
    }
}

impl From<i32> for Expr {
    fn from(value: i32) -> Self {
        ExprKind::Int(value).into()
    }
}

impl From<usize> for Expr {
    fn from(value: usize) -> Self {
        (value as f64).into()
    }
}

/// A whole number becomes an int, as it does when an author writes it.
impl From<f64> for Expr {
    fn from(value: f64) -> Self {
        let whole = value as i32;
        if f64::from(whole) == value { whole.into() } else { ExprKind::Float(value).into() }
    }
}

impl From<Expr> for Statement {
    fn from(expression: Expr) -> Self {
        Self::Expr(expression)
    }
}
