//! Which types each operator takes and gives. With an operand of type `any`, it takes every type.

use std::fmt::Display;
use std::ops::Range;

use sandtable_model::expression::{self as syntax, Binary, ExprKind, Unary};
use sandtable_runtime::Value;
use sandtable_runtime::code::{Arithmetic, Comparison, Expr, Op, Operator, Pure, Type};

use super::Scope;

fn is_numeric(ty: Type) -> bool {
    matches!(ty, Type::Int | Type::Float)
}

/// What the runtime calls a binary operator. `&&` and `||` have no such name, as they may skip an operand.
fn operator_of(binary: Binary) -> Option<Operator> {
    let arithmetic = |arithmetic| Some(Operator::Arithmetic(arithmetic));
    let compare = |comparison| Some(Operator::Compare(comparison));
    match binary {
        Binary::Or | Binary::And => None,
        Binary::Identical | Binary::NotIdentical => Some(Operator::Identical),
        Binary::Equal => compare(Comparison::Equal),
        Binary::NotEqual => compare(Comparison::NotEqual),
        Binary::Less => compare(Comparison::Less),
        Binary::LessOrEqual => compare(Comparison::LessOrEqual),
        Binary::Greater => compare(Comparison::Greater),
        Binary::GreaterOrEqual => compare(Comparison::GreaterOrEqual),
        Binary::Add => arithmetic(Arithmetic::Add),
        Binary::Subtract => arithmetic(Arithmetic::Subtract),
        Binary::Multiply => arithmetic(Arithmetic::Multiply),
        Binary::Divide => arithmetic(Arithmetic::Divide),
        Binary::Remainder => arithmetic(Arithmetic::Remainder),
        Binary::BitOr => arithmetic(Arithmetic::BitOr),
        Binary::BitXor => arithmetic(Arithmetic::BitXor),
        Binary::BitAnd => arithmetic(Arithmetic::BitAnd),
        Binary::ShiftLeft => arithmetic(Arithmetic::ShiftLeft),
        Binary::ShiftRight => arithmetic(Arithmetic::ShiftRight),
        Binary::ShiftRightUnsigned => arithmetic(Arithmetic::ShiftRightUnsigned),
    }
}

fn arithmetic_type(arithmetic: Arithmetic, left: Type, right: Type) -> Option<Type> {
    use Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};
    match (arithmetic, left, right) {
        (Divide, ..) if is_numeric(left) && is_numeric(right) => Some(Type::Float),
        (Add | Subtract | Multiply | Remainder, Type::Float, Type::Int | Type::Float)
        | (Add | Subtract | Multiply | Remainder, Type::Int, Type::Float) => Some(Type::Float),
        _ if is_numeric(left) && is_numeric(right) => Some(Type::Int),
        (Add, Type::Text, _) | (Add, _, Type::Text) => Some(Type::Text),
        (_, Type::Any, _) | (_, _, Type::Any) => Some(Type::Any),
        (Add, Type::List, Type::List) => Some(Type::List),
        (Add | Subtract, Type::Vector, Type::Vector) => Some(Type::Vector),
        (Multiply | Divide, Type::Vector, scale) | (Multiply, scale, Type::Vector)
            if is_numeric(scale) =>
        {
            Some(Type::Vector)
        }
        _ => None,
    }
}

fn can_compare(is_equality: bool, left: Type, right: Type) -> bool {
    match (left, right) {
        (Type::Any, _) | (_, Type::Any) | (Type::Text, Type::Text) => true,
        (Type::Text, Type::Enum(_)) | (Type::Enum(_), Type::Text) => is_equality,
        _ => (is_numeric(left) && is_numeric(right)) || (is_equality && left == right),
    }
}

impl Scope<'_> {
    pub(super) fn unary(&mut self, operator: Unary, of: &syntax::Expr) -> Expr {
        let (arithmetic, other) = match operator {
            Unary::Not => {
                let test = self.truth(of, "`!`");
                return self.folded(Op::Not(Box::new(test)), Type::Bool);
            }
            Unary::Negate => (Arithmetic::Multiply, -1.0),
            Unary::Plus => (Arithmetic::Multiply, 1.0),
            Unary::BitNot => (Arithmetic::BitXor, -1.0),
        };
        let operand = self.expression(of, None);
        match arithmetic_type(arithmetic, operand.ty, Type::Int) {
            Some(ty) => self.operation(
                Operator::Arithmetic(arithmetic),
                [operand, Expr::new(Op::Number(other), Type::Int)],
                ty,
            ),
            None => {
                let cause = format!(
                    "`{}` needs a number, but this is {}",
                    operator.symbol(),
                    self.type_name(operand.ty)
                );
                self.mistake("wrong-type", of.span.clone(), cause, "Give it a number.")
            }
        }
    }

    /// An expression where a condition stands.
    pub(super) fn condition(&mut self, source: &syntax::Expr, purpose: impl Display) -> Expr {
        let found = self.expression(source, Some(Type::Bool));
        let found = self.presence(found);
        self.bring(found, source, Type::Bool, &purpose)
    }

    /// As a condition, an agent or a handle means that it is not null.
    fn presence(&self, found: Expr) -> Expr {
        match (&found.op, found.ty) {
            (_, Type::Agent | Type::Handle(_)) => {
                let pair = [found, Expr::constant(Value::Null, Type::Any)];
                self.operation(Operator::Compare(Comparison::NotEqual), pair, Type::Bool)
            }
            // An item may be an agent, which a conversion from `any` would take as false.
            (Op::Item | Op::Over(..), Type::Any) => {
                Expr::new(Op::Pure(Pure::Bool, vec![found]), Type::Bool)
            }
            _ => found,
        }
    }

    /// A bool, or else a value of type `any` for the run to judge.
    fn logical(&mut self, source: &syntax::Expr, purpose: &str) -> Expr {
        let found = self.expression(source, None);
        let found = self.presence(found);
        if matches!(found.ty, Type::Bool | Type::Any) {
            found
        } else {
            self.bring(found, source, Type::Bool, &purpose)
        }
    }

    fn truth(&mut self, source: &syntax::Expr, purpose: &str) -> Expr {
        let found = self.logical(source, purpose);
        if found.ty == Type::Bool {
            found
        } else {
            self.folded(Op::Pure(Pure::Bool, vec![found]), Type::Bool)
        }
    }

    pub(super) fn binary(
        &mut self,
        binary: Binary,
        left: &syntax::Expr,
        right: &syntax::Expr,
        span: Range<usize>,
    ) -> Expr {
        let Some(operator) = operator_of(binary) else {
            let purpose = format!("`{}`", binary.symbol());
            let pair = Box::new([self.logical(left, &purpose), self.logical(right, &purpose)]);
            let ty =
                if pair.iter().all(|side| side.ty == Type::Bool) { Type::Bool } else { Type::Any };
            return self
                .folded(if binary == Binary::And { Op::And(pair) } else { Op::Or(pair) }, ty);
        };
        let pair = self.operands(binary, left, right);
        let (left_type, right_type) = (pair[0].ty, pair[1].ty);
        let is_never_null = |null: &syntax::Expr, other: Type| {
            null.kind == ExprKind::Null
                && !matches!(other, Type::Any | Type::Agent | Type::Handle(_))
        };
        if binary.is_equality()
            && (is_never_null(left, right_type) || is_never_null(right, left_type))
        {
            let remedy =
                "Compare it with its zero, such as 0 or \"\", or declare it with the type `any`.";
            let cause = "only an agent, a handle or a value of type `any` can be null";
            return self.mistake("wrong-type", span, cause, remedy);
        }
        let ty = match operator {
            Operator::Arithmetic(arithmetic) => arithmetic_type(arithmetic, left_type, right_type),
            _ => can_compare(binary.is_equality(), left_type, right_type).then_some(Type::Bool),
        };
        let Some(ty) = ty else {
            let (left, right) = (self.type_name(left_type), self.type_name(right_type));
            let cause = format!("`{}` does not work on {left} and {right}", binary.symbol());
            let remedy = if binary.is_equality() {
                "Compare two values of one type."
            } else {
                "Give it two numbers."
            };
            return self.mistake("wrong-type", span, cause, remedy);
        };
        if let Operator::Arithmetic(arithmetic) = operator {
            self.check_bits(arithmetic, &pair, [&left.span, &right.span]);
        }
        let result = self.operation(operator, pair, ty);
        if binary == Binary::NotIdentical {
            self.folded(Op::Not(Box::new(result)), Type::Bool)
        } else {
            result
        }
    }

    /// Checks two operands. In a comparison, each side says which enum a name or a text on the other side belongs to.
    fn operands(&mut self, binary: Binary, left: &syntax::Expr, right: &syntax::Expr) -> [Expr; 2] {
        if !binary.is_equality() {
            return [self.expression(left, None), self.expression(right, None)];
        }
        self.flow_of_comparison(left, right);
        self.flow_of_comparison(right, left);
        let is_reversed = matches!(left.kind, ExprKind::Text(_))
            || left.as_name().is_some_and(|name| !self.is_variable(name));
        let (leader, follower) = if is_reversed { (right, left) } else { (left, right) };
        let first = self.expression(leader, None);
        let mut second = self.expression(follower, Some(first.ty));
        if let (Type::Enum(of), Some(Value::Text(name))) = (first.ty, second.as_constant()) {
            second = self.choice(of, &name, follower.span.clone());
        }
        if is_reversed { [second, first] } else { [first, second] }
    }

    fn operation(&self, operator: Operator, pair: [Expr; 2], ty: Type) -> Expr {
        let are_numbers = pair.iter().all(|side| side.ty.is_number());
        let op = match (operator, Box::new(pair)) {
            (Operator::Arithmetic(arithmetic), pair) if are_numbers => {
                Op::Arithmetic(arithmetic, pair)
            }
            (Operator::Compare(comparison), pair) if are_numbers => Op::Compare(comparison, pair),
            (operator, pair) => Op::Dynamic(operator, pair),
        };
        self.folded(op, ty)
    }

    pub(super) fn conditional(
        &mut self,
        [test, then, otherwise]: &[syntax::Expr; 3],
        hint: Option<Type>,
    ) -> Expr {
        let parts = [
            self.truth(test, "`?`"),
            self.expression(then, hint),
            self.expression(otherwise, hint),
        ];
        let ty = common_type(parts[1].ty, parts[2].ty);
        self.folded(Op::Choice(Box::new(parts)), ty)
    }
}

pub(super) fn common_type(a: Type, b: Type) -> Type {
    match (a, b) {
        _ if a == b => a,
        _ if is_numeric(a) && is_numeric(b) => Type::Float,
        _ => Type::Any,
    }
}
