//! Writes a tree as text that reads back as the same tree.

use std::fmt::{self, Display, Formatter};

use super::lexer::{KEYWORDS, is_name_part, is_name_start};
use super::{Binary, Expr, ExprKind, Statement};

const UNARY: u8 = 11;
const POSTFIX: u8 = 12;

/// A name as an expression must spell it: in backticks, unless it is a plain word.
pub fn quote_name(name: &str) -> String {
    let is_word = name.starts_with(is_name_start) && name.chars().all(is_name_part);
    if is_word && !KEYWORDS.contains(&name) { name.to_owned() } else { quote(name, '`') }
}

pub fn quote_text(text: &str) -> String {
    quote(text, '"')
}

fn quote(text: &str, mark: char) -> String {
    let mut quoted = String::from(mark);
    for character in text.chars() {
        match character {
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            '\r' => quoted.push_str("\\r"),
            _ if character == '\\' || character == mark => quoted.extend(['\\', character]),
            _ => quoted.push(character),
        }
    }
    quoted.push(mark);
    quoted
}

/// With `{:#}`, adding to a variable is written in the short form, `name += value`.
impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binding(name, Expr { kind: ExprKind::Binary(Binary::Add, old, added), .. })
                if f.alternate() && old.as_name() == Some(&name.text) =>
            {
                write!(f, "{} += {added}", quote_name(&name.text))
            }
            Self::Binding(name, value) => write!(f, "{} = {value}", quote_name(&name.text)),
            Self::Expr(expression) => expression.fmt(f),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ExprKind::Null => f.write_str("null"),
            ExprKind::Bool(value) => value.fmt(f),
            ExprKind::Int(value) => value.fmt(f),
            ExprKind::Float(value) if value.is_infinite() => f.write_str("1e999"),
            ExprKind::Float(value) => write!(f, "{value:?}"),
            ExprKind::Text(text) => f.write_str(&quote_text(text)),
            ExprKind::Name(name) => f.write_str(&quote_name(name)),
            ExprKind::List(items) => write!(f, "[{}]", joined(items)),
            ExprKind::Sequence(items) => write!(f, "({})", joined(items)),
            ExprKind::Member(of, name) => {
                write!(f, "{}.{}", operand(of, POSTFIX), quote_name(&name.text))
            }
            ExprKind::Index(of, index) => write!(f, "{}[{index}]", operand(of, POSTFIX)),
            ExprKind::Call(call) => {
                if let Some(receiver) = &call.receiver {
                    write!(f, "{}.", operand(receiver, POSTFIX))?;
                }
                write!(f, "{}({})", quote_name(&call.name.text), labelled_arguments(call))
            }
            // A second sign needs brackets, or the two would read as `--`.
            ExprKind::Unary(operator, of) if matches!(of.kind, ExprKind::Unary(..)) => {
                write!(f, "{}({of})", operator.symbol())
            }
            ExprKind::Unary(operator, of) => {
                write!(f, "{}{}", operator.symbol(), operand(of, UNARY))
            }
            ExprKind::Binary(operator, left, right) => {
                let precedence = operator.precedence();
                write!(
                    f,
                    "{} {} {}",
                    operand(left, precedence),
                    operator.symbol(),
                    operand(right, precedence + 1)
                )
            }
            ExprKind::Choice(parts) => {
                write!(f, "{} ? {} : {}", operand(&parts[0], 1), parts[1], parts[2])
            }
        }
    }
}

fn joined(items: &[Expr]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// The expression, in brackets if it binds less tightly than its place needs.
fn operand(expression: &Expr, needed: u8) -> String {
    let precedence = match &expression.kind {
        ExprKind::Choice(_) => 0,
        ExprKind::Binary(operator, ..) => operator.precedence(),
        ExprKind::Unary(..) | ExprKind::Int(_) | ExprKind::Float(_) => UNARY,
        _ => POSTFIX,
    };
    if precedence < needed { format!("({expression})") } else { expression.to_string() }
}

fn labelled_arguments(call: &super::Call) -> String {
    let labelled = |(index, argument): (usize, &Expr)| {
        let text = match &argument.kind {
            ExprKind::List(items) if !call.labels.listed.is_empty() => {
                format!("[{}]", labelled_arguments(&call.listed("", items)))
            }
            _ => argument.to_string(),
        };
        call.label_of(index)
            .map_or_else(|| text.clone(), |label| format!("{}: {text}", quote_name(label)))
    };
    call.arguments.iter().enumerate().map(labelled).collect::<Vec<_>>().join(", ")
}
