//! The built-in functions that go through a list, as loops.

use super::{Label, Lowering};
use crate::Value;
use crate::bytecode::{Boxed, ONE, Op, Place, Word, ZERO};
use crate::code::{Comparison, Expr, Over, Pure, Type, Watch};

/// One loop over a list.
#[derive(Clone, Copy)]
struct Round {
    item: Boxed,
    /// How many items have been taken.
    position: Word,
    next: Label,
}

impl Lowering<'_> {
    /// The first operand is the list. For `Best` and `OneOf`, the last is its text.
    pub(super) fn over(&mut self, function: Over, operands: &[Expr]) -> Place {
        let (list, formula) = (self.value(&operands[0]), &operands[1]);
        if function.needs_an_item() {
            self.require_an_item(list, &operands[operands.len() - 1]);
        }
        match function {
            Over::Where => {
                let since = self.giving(1, |to| Op::CountKept { to });
                self.for_each_item(list, |this, Round { item, next, .. }| {
                    this.jump_if_truthy(formula, false, next);
                    this.emit(Op::Keep { item });
                });
                Place::Value(self.giving_value(|to| Op::CollectKept { since, to }))
            }
            Over::Some | Over::All => {
                let (decides, end) = (function == Over::Some, self.label());
                let [decided, undecided] = if decides { [ONE, ZERO] } else { [ZERO, ONE] };
                let to = self.giving(1, |to| Op::Copy { from: decided, to });
                self.for_each_item(list, |this, _| this.jump_if_truthy(formula, decides, end));
                self.emit(Op::Copy { from: undecided, to });
                self.set(end);
                Place::Words(to, Type::Bool)
            }
            Over::Sum => {
                let sum = self.giving(1, |to| Op::Copy { from: ZERO, to });
                self.for_each_item(list, |this, _| {
                    let b = this.number(formula);
                    this.emit(Op::Add { a: sum, b, to: sum });
                });
                Place::Words(sum, Type::Float)
            }
            Over::Best => {
                let position = self.position_of_the_best(list, formula);
                self.item_at(list, position)
            }
            Over::OneOf => {
                let position = self.giving(1, |to| Op::DrawPosition { list, to });
                self.item_at(list, position)
            }
        }
    }

    fn require_an_item(&mut self, list: Boxed, name: &Expr) {
        let has_one = self.label();
        self.emit(Op::JumpIfAnyItem { list, target: has_one });
        let name = self.value(name);
        self.emit(self.if_empty.map_or(Op::FailAsEmpty { name }, |target| Op::Abandon { target }));
        self.set(has_one);
    }

    /// The first of the highest. A NaN is the lowest score of all.
    fn position_of_the_best(&mut self, list: Boxed, formula: &Expr) -> Word {
        let nan = self.constant(f64::NAN);
        let highest = self.giving(1, |to| Op::Copy { from: nan, to });
        let best = self.giving(1, |to| Op::Copy { from: ZERO, to });
        self.for_each_item(list, |this, Round { position, next, .. }| {
            let score = this.number(formula);
            this.test([score, highest], Comparison::LessOrEqual, true, next);
            this.test([score, score], Comparison::Equal, false, next);
            this.emit(Op::Copy { from: score, to: highest });
            this.emit(Op::Subtract { a: position, b: ONE, to: best });
        });
        best
    }

    fn item_at(&mut self, list: Boxed, position: Word) -> Place {
        let first = self.giving_value(|to| Op::CopyValue { from: list, to });
        self.giving_value(|to| Op::Box { from: position, ty: Type::Float, to });
        self.giving_place(Type::Any, |to| Op::Pure { function: Pure::Item, first, count: 2, to })
    }

    /// A loop in which `it` stands for each item.
    fn for_each_item(&mut self, list: Boxed, body: impl FnOnce(&mut Self, Round)) {
        self.for_each(list, |this, round| {
            this.emit(Op::SpendItem);
            this.items.push(round.item);
            body(this, round);
            this.items.pop();
        });
    }

    fn for_each(&mut self, list: Boxed, body: impl FnOnce(&mut Self, Round)) {
        let position = self.giving(1, |to| Op::Copy { from: ZERO, to });
        let (item, next, end) = (self.new_value(Value::Null), self.label(), self.label());
        self.set(next);
        self.emit(Op::NextItem { list, position, to: item, target: end });
        body(self, Round { item, position, next });
        self.jump(next);
        self.set(end);
    }

    /// The first argument is a name. `Of` and `Count` evaluate their second as other agents.
    pub(super) fn watch(&mut self, function: Watch, arguments: &[Expr]) -> Place {
        let name = self.value(&arguments[0]);
        let found = self.giving_value(|to| Op::Watch { function, name, to });
        match function {
            Watch::Of => self.as_agent(found, &arguments[1]),
            Watch::Count => {
                let count = self.giving(1, |to| Op::Copy { from: ZERO, to });
                self.for_each(found, |this, Round { item, next, .. }| {
                    let place = this.as_agent(item, &arguments[1]);
                    let value = this.value_of(place);
                    this.emit(Op::JumpIfTruthy { value, when: false, target: next });
                    this.emit(Op::Add { a: count, b: ONE, to: count });
                });
                Place::Words(count, Type::Int)
            }
            _ => Place::Value(found),
        }
    }

    fn as_agent(&mut self, agent: Boxed, expr: &Expr) -> Place {
        self.emit(Op::SwapAgent { agent });
        let place = self.place(expr);
        self.emit(Op::SwapAgent { agent });
        place
    }
}
