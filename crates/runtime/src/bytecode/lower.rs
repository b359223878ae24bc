//! From typed expressions to instructions.

mod calls;
mod jumps;
mod lists;

use std::collections::HashMap;
use std::ops::Range;

pub(super) use jumps::Label;

use super::{
    Address, Boxed, END, Form, Instruction, Op, Output, Place, Registers, Routine, TIME, Word, ZERO,
};
use crate::Value;
use crate::code::{self, Arithmetic, Code, Core, Expr, Operator, Pure, Slot, Type};

pub(super) const NO_LISTS: &str = "a list can only be gone through in a running behavior";

const NULL: Boxed = 0;

pub(super) struct Lowering<'a> {
    pub code: Vec<Instruction>,
    pub registers: Registers,
    /// The program, if the machine is to run it.
    program: Option<&'a Code>,
    /// Whether the next instruction begins a condition.
    pub begins_a_test: bool,
    /// The locals that the condition under way has bound, and that are not stored unless it holds.
    pub bound: Vec<(Slot, Place)>,
    /// Where to go if a list has no item to pick. Without it, that is an error.
    pub if_empty: Option<Label>,
    /// The number of each part of the formula under way, by its address, if the tracer is to be told of them.
    pub observed: HashMap<*const Expr, u32>,
    labels: Vec<Address>,
    /// The register of each constant number, by its bits.
    pub constants: HashMap<u64, Word>,
    /// The item of each list that is being gone through, the innermost last.
    items: Vec<Boxed>,
}

pub(super) fn routine(expr: &Expr) -> Routine {
    let mut lowering = Lowering::new(None);
    let result = lowering.value(expr);
    let end = lowering.label_of(END);
    lowering.jump(end);
    lowering.resolve_labels();
    Routine { code: lowering.code, registers: lowering.registers, result }
}

fn form_of(ty: Type) -> Form {
    match ty {
        Type::Vector => Form::Vector,
        Type::Handle(_) => Form::Handle,
        _ => Form::Number,
    }
}

fn is_numeric(expr: &Expr) -> bool {
    matches!(expr.ty, Type::Int | Type::Float)
}

impl<'a> Lowering<'a> {
    pub fn new(program: Option<&'a Code>) -> Self {
        let (words, values) = (vec![0.0, 0.0, 0.0, 1.0, 0.0], vec![Value::Null]);
        Self {
            code: Vec::new(),
            registers: Registers { words, values, kept: Vec::new() },
            program,
            begins_a_test: false,
            bound: Vec::new(),
            if_empty: None,
            observed: HashMap::new(),
            labels: Vec::new(),
            constants: [(0, ZERO)].into(),
            items: Vec::new(),
        }
    }

    pub fn emit(&mut self, op: Op) {
        self.code.push(Instruction { op, tests: std::mem::take(&mut self.begins_a_test).into() });
    }

    fn new_words(&mut self, count: usize) -> Word {
        let words = &mut self.registers.words;
        words.resize(words.len() + count, 0.0);
        (words.len() - count) as Word
    }

    fn new_value(&mut self, first: Value) -> Boxed {
        self.registers.values.push(first);
        self.registers.values.len() as Boxed - 1
    }

    fn constant(&mut self, number: f64) -> Word {
        let words = &mut self.registers.words;
        *self.constants.entry(number.to_bits()).or_insert_with(|| {
            words.push(number);
            words.len() as Word - 1
        })
    }

    /// Emits an instruction that gives so many words, and says where.
    pub fn giving(&mut self, count: usize, op: impl FnOnce(Word) -> Op) -> Word {
        let to = self.new_words(count);
        self.emit(op(to));
        to
    }

    fn giving_value(&mut self, op: impl FnOnce(Boxed) -> Op) -> Boxed {
        let to = self.new_value(Value::Null);
        self.emit(op(to));
        to
    }

    fn new_place(&mut self, ty: Type) -> Place {
        match ty.width() {
            0 => Place::Value(self.new_value(Value::Null)),
            width => Place::Words(self.new_words(width), ty),
        }
    }

    fn giving_place(&mut self, ty: Type, op: impl FnOnce(Output) -> Op) -> Place {
        let place = self.new_place(ty);
        self.emit(op(match place {
            Place::Words(word, _) => Output::Words(word, form_of(ty)),
            Place::Value(value) => Output::Value(value),
        }));
        place
    }

    /// The words of a place, as a variable of a type that has some would hold them.
    pub fn words_of(&mut self, place: Place, ty: Type) -> Word {
        match place {
            Place::Words(word, own) if form_of(own) == form_of(ty) => word,
            _ => {
                let from = self.value_of(place);
                self.giving(ty.width(), |word| Op::Unbox {
                    from,
                    to: Output::Words(word, form_of(ty)),
                })
            }
        }
    }

    pub fn value_of(&mut self, place: Place) -> Boxed {
        match place {
            Place::Words(from, ty) => self.giving_value(|to| Op::Box { from, ty, to }),
            Place::Value(value) => value,
        }
    }

    fn copy(&mut self, from: Place, to: Place) {
        match (from, to) {
            (_, Place::Words(to, Type::Vector)) => {
                let from = self.words_of(from, Type::Vector);
                self.emit(Op::CopyVector { from, to });
            }
            (_, Place::Words(to, ty)) => {
                let from = self.words_of(from, ty);
                (0..ty.width() as u32)
                    .for_each(|nth| self.emit(Op::Copy { from: from + nth, to: to + nth }));
            }
            (Place::Words(from, ty), Place::Value(to)) => self.emit(Op::Box { from, ty, to }),
            (Place::Value(from), Place::Value(to)) => self.emit(Op::CopyValue { from, to }),
        }
    }

    pub fn number(&mut self, expr: &Expr) -> Word {
        let place = self.place(expr);
        self.words_of(place, Type::Float)
    }

    fn vector(&mut self, expr: &Expr) -> Word {
        let place = self.place(expr);
        self.words_of(place, Type::Vector)
    }

    pub fn value(&mut self, expr: &Expr) -> Boxed {
        if let Some(constant) = expr.as_constant() {
            return self.new_value(constant);
        }
        let place = self.place(expr);
        self.value_of(place)
    }

    /// Registers in a row, of which those of constants need no instruction.
    pub fn reserve<'e>(&mut self, exprs: impl Iterator<Item = &'e Expr>) -> Range<Boxed> {
        let values = &mut self.registers.values;
        let first = values.len() as Boxed;
        values.extend(exprs.map(|expr| expr.as_constant().unwrap_or_default()));
        first..values.len() as Boxed
    }

    /// Evaluates into a register that [`reserve`](Self::reserve) has given.
    pub fn fill(&mut self, expr: &Expr, reserved: Boxed) {
        if expr.as_constant().is_some() {
            return;
        }
        let place = self.place(expr);
        // A value that was made just now can be made where it is wanted, which saves counting a reference.
        let is_made_here = match expr.op {
            code::Op::Variable(slot) => self.bound.iter().all(|(bound, _)| *bound != slot),
            _ => matches!(expr.op, code::Op::Host(..)),
        };
        if let (true, Place::Value(made), Some(last)) = (is_made_here, place, self.code.last_mut())
            && let Op::LoadValue { to, .. } | Op::HostWithValues { to: Output::Value(to), .. } =
                &mut last.op
            && *to == made
        {
            return *to = reserved;
        }
        self.copy(place, Place::Value(reserved));
    }

    fn arguments(&mut self, exprs: &[Expr]) -> (Boxed, u32) {
        let range = self.reserve(exprs.iter());
        exprs.iter().zip(range.clone()).for_each(|(expr, register)| self.fill(expr, register));
        (range.start, range.len() as u32)
    }

    /// At most so many arguments, as a built-in function takes no notice of more.
    fn few_arguments(&mut self, exprs: &[Expr], most: usize) -> (Boxed, u16) {
        let (first, count) = self.arguments(&exprs[..exprs.len().min(most)]);
        (first, count as u16)
    }

    fn three_numbers(&mut self, exprs: &[Expr]) -> [Word; 3] {
        [0, 1, 2].map(|nth| exprs.get(nth).map_or(ZERO, |expr| self.number(expr)))
    }

    /// Emits the code of an expression.
    pub fn place(&mut self, expr: &Expr) -> Place {
        let place = match (self.operation(expr), expr.ty) {
            // Even a number that is passed on as it is takes the type of the whole.
            (place, ty) if ty.is_number() => Place::Words(self.words_of(place, ty), ty),
            (place, _) => place,
        };
        if let Some(&part) = self.observed.get(&std::ptr::from_ref(expr)) {
            self.emit(Op::Observe { part, value: place });
        }
        place
    }

    fn operation(&mut self, expr: &Expr) -> Place {
        use code::Op as Tree;
        let (ty, number) = (expr.ty, |word| Place::Words(word, Type::Float));
        match &expr.op {
            Tree::Number(constant) => number(self.constant(*constant)),
            Tree::Constant(constant @ (Value::Vector(_) | Value::Null)) if ty.width() > 1 => {
                let word = self.new_words(ty.width());
                constant.write_words(&mut self.registers.words[word as usize..], ty);
                Place::Words(word, ty)
            }
            Tree::Constant(constant) => Place::Value(self.new_value(constant.clone())),
            Tree::Variable(slot) => self.variable(*slot),
            &Tree::Descriptor(category) => {
                number(self.giving(1, |to| Op::Descriptor { category, to }))
            }
            &Tree::IsUnder(category, ancestor) => Place::Words(
                self.giving(1, |to| Op::IsUnder { category, ancestor, to }),
                Type::Bool,
            ),
            &Tree::Arithmetic(arithmetic, ref pair) => {
                let (a, b) = (self.number(&pair[0]), self.number(&pair[1]));
                number(self.giving(1, |to| match arithmetic {
                    Arithmetic::Add => Op::Add { a, b, to },
                    Arithmetic::Subtract => Op::Subtract { a, b, to },
                    Arithmetic::Multiply => Op::Multiply { a, b, to },
                    _ => Op::Calculate { arithmetic, a, b, to },
                }))
            }
            Tree::Compare(..) | Tree::Not(_) => self.truth_as_a_number(expr),
            Tree::And(_) | Tree::Or(_) if ty.is_number() => self.truth_as_a_number(expr),
            Tree::And(pair) | Tree::Or(pair) => self.either(pair, matches!(expr.op, Tree::Or(_))),
            Tree::Choice(parts) => self.choice(parts, ty),
            Tree::Dynamic(..) if jumps::tested_for_null(expr).is_some() => {
                self.truth_as_a_number(expr)
            }
            Tree::Dynamic(operator, pair) => self.dynamic(*operator, pair, ty),
            Tree::Sequence(items) => {
                items.iter().fold(Place::Value(NULL), |_, item| self.place(item))
            }
            Tree::List(items) => {
                let (first, count) = self.arguments(items);
                Place::Value(self.giving_value(|to| Op::List { first, count, to }))
            }
            Tree::Convert(inner) => self.conversion(inner, ty),
            Tree::Pure(function, arguments) => self.pure(*function, arguments, ty),
            Tree::Core(function, arguments) => self.core(*function, arguments, ty),
            Tree::Host(function, arguments) => self.host(*function, arguments, ty),
            Tree::Over(function, operands) => self.over(*function, operands),
            Tree::Item => match self.items.last() {
                Some(item) => Place::Value(*item),
                None => self.failure(NO_LISTS),
            },
            Tree::Watch(function, arguments) => self.watch(*function, arguments),
            Tree::Broken(message) => self.failure(message),
        }
    }

    fn failure(&mut self, message: &str) -> Place {
        let message = self.new_value(message.into());
        self.emit(Op::Fail { message });
        Place::Value(NULL)
    }

    fn variable(&mut self, slot: Slot) -> Place {
        let Slot { is_global, index, ty, .. } = slot;
        if let Some((_, place)) = self.bound.iter().rfind(|(bound, _)| *bound == slot) {
            return *place;
        }
        let place = self.new_place(ty);
        let load = |index, to| match is_global {
            true => Op::LoadGlobal { index, to },
            false => Op::LoadLocal { index, to },
        };
        match place {
            Place::Value(to) => self.emit(Op::LoadValue { is_global, index, to }),
            Place::Words(to, Type::Vector) => self.emit(Op::LoadVector { is_global, index, to }),
            Place::Words(to, _) => {
                (0..ty.width() as u32).for_each(|nth| self.emit(load(index + nth, to + nth)))
            }
        }
        place
    }

    fn conversion(&mut self, inner: &Expr, ty: Type) -> Place {
        match ty {
            Type::Int if inner.ty.is_number() => {
                let from = self.number(inner);
                Place::Words(self.giving(1, |to| Op::Truncate { from, to }), ty)
            }
            Type::Float if is_numeric(inner) => self.place(inner),
            Type::Any => self.place(inner),
            _ => {
                let from = self.value(inner);
                Place::Value(self.giving_value(|to| Op::Convert { from, ty, to }))
            }
        }
    }

    fn dynamic(&mut self, operator: Operator, [left, right]: &[Expr; 2], ty: Type) -> Place {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        let (arithmetic, a, b, stride) = match (operator, left.ty, right.ty) {
            (Operator::Arithmetic(it @ (Add | Subtract)), Type::Vector, Type::Vector) => {
                (it, self.vector(left), self.vector(right), 1)
            }
            (Operator::Arithmetic(it @ (Multiply | Divide)), Type::Vector, _)
                if is_numeric(right) =>
            {
                (it, self.vector(left), self.number(right), 0)
            }
            (Operator::Arithmetic(Multiply), _, Type::Vector) if is_numeric(left) => {
                let scale = self.number(left);
                (Multiply, self.vector(right), scale, 0)
            }
            _ => {
                let (a, b) = (self.value(left), self.value(right));
                return self.giving_place(ty, |to| Op::Operate { operator, a, b, to });
            }
        };
        Place::Words(
            self.giving(3, |to| Op::CalculateVector { arithmetic, a, b, stride, to }),
            Type::Vector,
        )
    }

    fn pure(&mut self, function: Pure, arguments: &[Expr], ty: Type) -> Place {
        let is_vector = |expr: &Expr| expr.ty == Type::Vector;
        let word = match (function, arguments) {
            _ if function.is_math() => {
                let arguments = self.three_numbers(arguments);
                self.giving(1, |to| Op::Math { function, arguments, to })
            }
            (Pure::Distance, [a, b]) if is_vector(a) && is_vector(b) => {
                let (a, b) = (self.vector(a), self.vector(b));
                self.giving(1, |to| Op::Distance { a, b, to })
            }
            (Pure::Length, [a]) if is_vector(a) => {
                let a = self.vector(a);
                self.giving(1, |to| Op::Distance { a, b: ZERO, to })
            }
            (Pure::Item, [a, Expr { op: code::Op::Number(nth @ (0.0 | 1.0 | 2.0)), .. }])
                if is_vector(a) =>
            {
                self.vector(a) + *nth as u32
            }
            (Pure::Float, [a]) if is_numeric(a) => self.number(a),
            (Pure::Vector, _) => {
                let (parts, vector) = (self.three_numbers(arguments), self.new_words(3));
                parts
                    .into_iter()
                    .zip(vector..)
                    .for_each(|(from, to)| self.emit(Op::Copy { from, to }));
                return Place::Words(vector, Type::Vector);
            }
            _ => {
                let (first, count) = self.few_arguments(arguments, 3);
                return self.giving_place(ty, |to| Op::Pure { function, first, count, to });
            }
        };
        Place::Words(word, Type::Float)
    }

    fn core(&mut self, function: Core, arguments: &[Expr], ty: Type) -> Place {
        match function.number_type().filter(|_| self.program.is_some()) {
            Some(own) if function == Core::Time => Place::Words(TIME, own),
            Some(own) if function == Core::IsDone => {
                Place::Words(self.giving(1, |to| Op::IsDone { to }), own)
            }
            Some(own) => {
                let arguments = self.three_numbers(arguments);
                Place::Words(self.giving(1, |to| Op::CoreNumber { function, arguments, to }), own)
            }
            None => {
                let (first, count) = self.few_arguments(arguments, 5);
                self.giving_place(ty, |to| Op::Core { function, first, count, to })
            }
        }
    }
}
