//! The syntax of expressions. Names and types are the compiler's business.

pub mod build;
mod lexer;
mod parser;
mod printer;

use std::ops::Range;

pub use lexer::{Token, TokenKind, leading_label, tokens};
pub use parser::{parse, parse_as_statements, parse_statements};
pub use printer::{quote_name, quote_text};

/// What a text is for, which decides what it may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Node,
    /// One step of a compound node.
    Step,
    Binding,
    Condition,
    /// The list that an Each node goes through.
    List,
    /// The weight or score of a connector out of a choice.
    Weight,
    /// One argument of a call, on its own.
    Argument,
    /// An argument for which plain words may stand, as a text.
    Words,
    /// A test's condition, which looks at a run and changes nothing.
    Expectation,
    /// An expression of any type in the debugger, which changes nothing either.
    Watch,
    /// A descriptor's rule, which reads only attributes, globals and constants.
    Rule,
    /// What tells an agent's group from the others of its name. It reads globals and predicates, and changes nothing.
    Per,
    /// A global's or a constant's value, which may build on the first values of others.
    FirstValue,
    /// A value that reads no variable at all.
    Constant,
}

impl Role {
    /// Whether the text is a test, which is true or false.
    pub fn is_a_test(self) -> bool {
        matches!(self, Self::Condition | Self::Expectation | Self::Rule)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    /// Bytes of the source text.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Int(i32),
    Float(f64),
    Text(String),
    Name(String),
    List(Vec<Expr>),
    Member(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call(Call),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// `test ? then : otherwise`
    Choice(Box<[Expr; 3]>),
    /// `(first, then)`, whose value is the last one's.
    Sequence(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// What stands before the dot, as `Core` does in `Core.Min(a, b)`.
    pub receiver: Option<Box<Expr>>,
    pub name: Name,
    pub arguments: Vec<Expr>,
    pub labels: Labels,
}

/// The labels in a call, each with its position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    /// Those of its arguments, as in `Greet(pace: Run)`.
    pub own: Box<[(usize, String)]>,
    /// Those in a list that it passes on, as in `PushBehavior(Me(), "Greet", [pace: Run])`.
    pub listed: Box<[(usize, String)]>,
}

impl Call {
    pub fn new(receiver: Option<Box<Expr>>, name: Name, arguments: Vec<Expr>) -> Self {
        Self { receiver, name, arguments, labels: Labels::default() }
    }

    /// The call of a behavior that a list among its arguments stands for.
    pub fn listed(&self, behavior: &str, items: &[Expr]) -> Self {
        let (name, labels) = (
            Name { text: behavior.to_owned(), ..self.name.clone() },
            Labels { own: self.labels.listed.clone(), listed: Box::default() },
        );
        Self { receiver: None, name, arguments: items.to_vec(), labels }
    }

    pub fn label_of(&self, argument: usize) -> Option<&str> {
        self.labels
            .own
            .iter()
            .find(|(index, _)| *index == argument)
            .map(|(_, label)| label.as_str())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// `name = value`. The short forms, such as `name += 1`, arrive written out.
    Binding(Name, Expr),
    Expr(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Negate,
    Plus,
    BitNot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Identical,
    NotIdentical,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: Range<usize>,
    pub cause: String,
    pub remedy: String,
}

impl Unary {
    const ALL: [Self; 4] = [Self::Not, Self::Negate, Self::Plus, Self::BitNot];

    pub fn symbol(self) -> &'static str {
        ["!", "-", "+", "~"][self as usize]
    }
}

impl Binary {
    /// Each operator with its symbol and how tightly it binds, in the order of the enum.
    const TABLE: [(Self, &'static str, u8); 21] = [
        (Self::Or, "||", 1),
        (Self::And, "&&", 2),
        (Self::BitOr, "|", 3),
        (Self::BitXor, "^", 4),
        (Self::BitAnd, "&", 5),
        (Self::Equal, "==", 6),
        (Self::NotEqual, "!=", 6),
        (Self::Identical, "===", 6),
        (Self::NotIdentical, "!==", 6),
        (Self::Less, "<", 7),
        (Self::LessOrEqual, "<=", 7),
        (Self::Greater, ">", 7),
        (Self::GreaterOrEqual, ">=", 7),
        (Self::ShiftLeft, "<<", 8),
        (Self::ShiftRight, ">>", 8),
        (Self::ShiftRightUnsigned, ">>>", 8),
        (Self::Add, "+", 9),
        (Self::Subtract, "-", 9),
        (Self::Multiply, "*", 10),
        (Self::Divide, "/", 10),
        (Self::Remainder, "%", 10),
    ];

    pub fn symbol(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    pub fn is_equality(self) -> bool {
        self.precedence() == Self::Equal.precedence()
    }

    /// How tightly it binds. A greater number goes first.
    pub fn precedence(self) -> u8 {
        Self::TABLE[self as usize].2
    }

    fn from_symbol(symbol: &str) -> Option<Self> {
        Self::TABLE.iter().find(|row| row.1 == symbol).map(|row| row.0)
    }
}

impl Expr {
    /// A call that stands in no source text.
    pub fn call(name: &str, arguments: Vec<Expr>) -> Self {
        ExprKind::Call(Call::new(None, name.into(), arguments)).into()
    }

    /// The call, if it is one by a plain name.
    pub fn as_call(&self) -> Option<&Call> {
        match &self.kind {
            ExprKind::Call(call) if call.receiver.is_none() => Some(call),
            _ => None,
        }
    }

    pub fn as_name(&self) -> Option<&str> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }

    pub fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::List(items) | ExprKind::Sequence(items) => items.iter().collect(),
            ExprKind::Member(inner, _) | ExprKind::Unary(_, inner) => vec![inner],
            ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => vec![left, right],
            ExprKind::Call(call) => {
                call.receiver.as_deref().into_iter().chain(&call.arguments).collect()
            }
            ExprKind::Choice(parts) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            ExprKind::List(items) | ExprKind::Sequence(items) => items.iter_mut().collect(),
            ExprKind::Member(inner, _) | ExprKind::Unary(_, inner) => vec![inner],
            ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => vec![left, right],
            ExprKind::Call(call) => {
                call.receiver.as_deref_mut().into_iter().chain(&mut call.arguments).collect()
            }
            ExprKind::Choice(parts) => parts.iter_mut().collect(),
            _ => Vec::new(),
        }
    }

    /// Visits this expression and all within it, outermost first.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        visitor(self);
        for child in self.children() {
            child.visit(visitor);
        }
    }
}

impl From<ExprKind> for Expr {
    fn from(kind: ExprKind) -> Self {
        Self { kind, span: 0..0 }
    }
}

impl Statement {
    /// What it evaluates: the bound value, or the expression itself.
    pub fn value(&self) -> &Expr {
        let (Self::Binding(_, value) | Self::Expr(value)) = self;
        value
    }

    pub fn value_mut(&mut self) -> &mut Expr {
        let (Self::Binding(_, value) | Self::Expr(value)) = self;
        value
    }
}

/// The name that a node's text ends by calling, which decides what kind of node it is.
pub fn last_called_name(text: &str) -> Option<String> {
    match parse_statements(text).ok()?.last()? {
        Statement::Expr(last) => last.as_call().map(|call| call.name.text.clone()),
        Statement::Binding(..) => None,
    }
}
