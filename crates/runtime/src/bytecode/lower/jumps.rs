//! Labels, and the expressions that are lowered to jumps.

use super::Lowering;
use crate::Value;
use crate::bytecode::{Address, Branch, END, Instruction, ONE, Op, Place, Word, ZERO};
use crate::code::{self, Comparison, Expr, Operator, Type};

/// Stands for an address until all code has been emitted.
pub(in crate::bytecode) type Label = u32;

/// The handle or agent of a comparison with null, and whether that asks if it is null.
pub(super) fn tested_for_null(expr: &Expr) -> Option<(&Expr, bool)> {
    let code::Op::Dynamic(
        Operator::Compare(how @ (Comparison::Equal | Comparison::NotEqual)),
        pair,
    ) = &expr.op
    else {
        return None;
    };
    let is_null = |side: &Expr| side.as_constant() == Some(Value::Null);
    let tested =
        [0, 1].into_iter().find(|side| is_null(&pair[1 - side])).map(|side| &pair[side])?;
    matches!(tested.ty, Type::Handle(_) | Type::Agent)
        .then_some((tested, *how == Comparison::Equal))
}

impl Lowering<'_> {
    pub fn label(&mut self) -> Label {
        self.labels.push(END);
        self.labels.len() as Label - 1
    }

    /// Makes a label stand for the next instruction. One that is never set stands for the end.
    pub fn set(&mut self, label: Label) {
        self.labels[label as usize] = self.code.len() as Address;
    }

    pub fn address(&self, label: Label) -> Address {
        self.labels[label as usize]
    }

    /// A label for an address that is known already.
    pub fn label_of(&mut self, address: Address) -> Label {
        self.labels.push(address);
        self.labels.len() as Label - 1
    }

    /// A jump to a plain jump becomes one to that one's target.
    pub fn resolve_labels(&mut self) {
        let onward = |address: Address| match self.code.get(address as usize) {
            Some(&Instruction { op: Op::Jump { target }, tests: 0 }) => {
                self.labels[target as usize]
            }
            _ => address,
        };
        let addresses: Vec<Address> = self.labels.iter().copied().map(onward).collect();
        for target in self.code.iter_mut().flat_map(|it| it.op.targets_mut()) {
            *target = addresses[*target as usize];
        }
    }

    pub fn jump(&mut self, target: Label) {
        self.emit(Op::Jump { target });
    }

    /// Jumps if a comparison comes out as `when`.
    pub fn test(&mut self, [a, b]: [Word; 2], comparison: Comparison, when: bool, target: Label) {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let (a, b) = if matches!(comparison, Greater | GreaterOrEqual) { (b, a) } else { (a, b) };
        let (op, when): (fn(Branch) -> Op, bool) = match comparison {
            Less | Greater => (Op::Less, when),
            LessOrEqual | GreaterOrEqual => (Op::AtMost, when),
            Equal | NotEqual => (Op::Equal, when == (comparison == Equal)),
        };
        let next = self.label();
        let (if_true, if_false) = if when { (target, next) } else { (next, target) };
        let op = op(Branch { a, b, if_true, if_false });
        if !self.leave_to_the_call(op) {
            self.emit(op);
        }
        self.set(next);
    }

    /// Jumps if whether a number is not zero comes out as `when`.
    pub fn jump_if(&mut self, expr: &Expr, when: bool, target: Label) {
        // A tracer must be told its value, so that must be in a register.
        if self.observed.is_empty() && self.jump_by_form(expr, when, target) {
            return;
        }
        match self.place(expr) {
            Place::Words(word, Type::Bool) if expr.as_constant().is_some() => {
                if (self.registers.words[word as usize] != 0.0) == when {
                    self.jump(target);
                }
            }
            place => {
                let a = self.words_of(place, Type::Float);
                self.test([a, ZERO], Comparison::Equal, !when, target);
            }
        }
    }

    /// Jumps if whether a value of any type is truthy comes out as `when`.
    pub(super) fn jump_if_truthy(&mut self, expr: &Expr, when: bool, target: Label) {
        if expr.ty == Type::Bool {
            return self.jump_if(expr, when, target);
        }
        let value = self.value(expr);
        self.emit(Op::JumpIfTruthy { value, when, target });
    }

    /// Says whether the expression is of a form that needs no register for its own value.
    fn jump_by_form(&mut self, expr: &Expr, when: bool, target: Label) -> bool {
        match &expr.op {
            code::Op::Compare(comparison, pair) => {
                let (a, b) = (self.number(&pair[0]), self.number(&pair[1]));
                self.test([a, b], *comparison, when, target);
            }
            code::Op::Not(inner) => self.jump_if(inner, !when, target),
            code::Op::And(pair) | code::Op::Or(pair) if expr.ty.is_number() => {
                let (decides, past) = (matches!(expr.op, code::Op::Or(_)), self.label());
                self.jump_if(&pair[0], decides, if decides == when { target } else { past });
                self.jump_if(&pair[1], when, target);
                self.set(past);
            }
            _ => {
                let Some((tested, asks_if_null)) = tested_for_null(expr) else { return false };
                let place = self.place(tested);
                let a = self.words_of(place, tested.ty);
                self.test([a, ZERO], Comparison::Equal, asks_if_null == when, target);
            }
        }
        true
    }

    /// The value of an expression of one of those forms.
    pub(super) fn truth_as_a_number(&mut self, expr: &Expr) -> Place {
        let (to, end) = (self.giving(1, |to| Op::Copy { from: ZERO, to }), self.label());
        self.jump_by_form(expr, false, end);
        self.emit(Op::Copy { from: ONE, to });
        self.set(end);
        Place::Words(to, Type::Bool)
    }

    /// `&&` or `||` on values, which gives the one that decides.
    pub(super) fn either(&mut self, [first, second]: &[Expr; 2], decides: bool) -> Place {
        let (value, end) = (self.new_value(Value::Null), self.label());
        let first = self.place(first);
        self.copy(first, Place::Value(value));
        self.emit(Op::JumpIfTruthy { value, when: decides, target: end });
        let second = self.place(second);
        self.copy(second, Place::Value(value));
        self.set(end);
        Place::Value(value)
    }

    pub(super) fn choice(&mut self, [test, then, otherwise]: &[Expr; 3], ty: Type) -> Place {
        let (result, second, end) = (self.new_place(ty), self.label(), self.label());
        self.jump_if_truthy(test, false, second);
        let place = self.place(then);
        self.copy(place, result);
        self.jump(end);
        self.set(second);
        let place = self.place(otherwise);
        self.copy(place, result);
        self.set(end);
        result
    }
}
