//! From a list of instructions to a checked expression.

use super::{Checked, Reader, check_descriptor, check_type, item, require};
use crate::code::{self, Arithmetic, Comparison, Core, Expr, Op, Operator, Over, Pure, Type};
use crate::library::{self, Formula, Instruction};

/// An author's 100 levels, with the conversions that the compiler adds. Evaluation recurses this deep.
const MOST_DEPTH: usize = 400;

fn is_broken(expr: &Expr) -> bool {
    matches!(expr.op, Op::Broken(_))
}

fn check_fit(expr: &Expr, ty: Type) -> Checked<()> {
    require(ty == Type::Any || ty == expr.ty || is_broken(expr), "an expression has the wrong type")
}

fn exactly<const N: usize>(operands: Vec<Expr>) -> Checked<Box<[Expr; N]>> {
    operands.try_into().map_err(|_| "an operator has too many or too few operands".to_owned())
}

fn known<T>(found: Option<T>, name: &str) -> Checked<T> {
    found.ok_or_else(|| format!("there is no operator or built-in function `{name}`"))
}

impl Reader<'_> {
    pub(super) fn formula(&self, formula: &Formula, ty: Type) -> Checked<code::Formula> {
        let mut waiting: Vec<(Expr, usize)> = Vec::new();
        for instruction in &formula.code {
            check_type(self.code, instruction.ty)?;
            let first = waiting.len().checked_sub(instruction.operands);
            let (operands, depths): (Vec<_>, Vec<_>) =
                waiting.drain(first.ok_or("an operator lacks operands")?..).unzip();
            let depth = 1 + depths.into_iter().max().unwrap_or(0);
            require(depth <= MOST_DEPTH, "an expression nests too deep")?;
            let (op, (start, end)) =
                (self.op(instruction, operands)?, instruction.span.unwrap_or_default());
            let expr = Expr { span: start..end, ..Expr::new(op, instruction.ty) };
            require(expr.operands().len() == instruction.operands, "a constant has operands")?;
            waiting.push((expr, depth));
        }
        let last = waiting.pop().filter(|_| waiting.is_empty());
        let (expr, _) = last.ok_or("an expression does not give one value")?;
        check_fit(&expr, ty)?;
        Ok(code::Formula { text: formula.text.as_str().into(), expr })
    }

    fn op(&self, instruction: &Instruction, operands: Vec<Expr>) -> Checked<Op> {
        let (code, ty) = (self.code, instruction.ty);
        let is_all_numbers =
            ty.is_number() && operands.iter().all(|it| it.ty.is_number() || is_broken(it));
        let typed = |holds| require(holds, "an instruction has the wrong type");
        Ok(match &instruction.op {
            library::Op::Constant { value } => Expr::constant(value.value(code), ty).op,
            library::Op::Variable { variable } => {
                let slot = self.variable(*variable)?.1;
                typed(slot.ty.is_number() == ty.is_number())?;
                Op::Variable(slot)
            }
            &library::Op::Descriptor { category } => {
                check_descriptor(code, (category, 0))?;
                Op::Descriptor(category)
            }
            &library::Op::IsUnder { category, descriptor } => {
                check_descriptor(code, (category, descriptor))?;
                Op::IsUnder(category, descriptor)
            }
            library::Op::Arithmetic { name } => {
                typed(is_all_numbers)?;
                Op::Arithmetic(known(Arithmetic::named(name), name)?, exactly(operands)?)
            }
            library::Op::Compare { name } => {
                typed(is_all_numbers)?;
                Op::Compare(known(Comparison::named(name), name)?, exactly(operands)?)
            }
            library::Op::Dynamic { name } => {
                let operator = (Arithmetic::named(name).map(Operator::Arithmetic))
                    .or(Comparison::named(name).map(Operator::Compare))
                    .or((name == "Identical").then_some(Operator::Identical));
                Op::Dynamic(known(operator, name)?, exactly(operands)?)
            }
            library::Op::Not => {
                typed(is_all_numbers)?;
                let [operand] = *exactly(operands)?;
                Op::Not(Box::new(operand))
            }
            library::Op::And => {
                typed(is_all_numbers || !ty.is_number()).and(exactly(operands)).map(Op::And)?
            }
            library::Op::Or => {
                typed(is_all_numbers || !ty.is_number()).and(exactly(operands)).map(Op::Or)?
            }
            library::Op::Choice => Op::Choice(exactly(operands)?),
            library::Op::Sequence => Op::Sequence(operands),
            library::Op::List => Op::List(operands),
            library::Op::Convert => {
                let [operand] = *exactly(operands)?;
                Op::Convert(Box::new(operand))
            }
            library::Op::Pure { name } => Op::Pure(known(Pure::named(name), name)?, operands),
            library::Op::Core { name } => Op::Core(known(Core::named(name), name)?, operands),
            &library::Op::Host { function } => {
                let called = item(&code.functions, function as usize, "function")?;
                let fits = !called.is_lasting && called.parameters.len() == operands.len();
                require(fits, "a call does not fit the catalog")?;
                let mut arguments = operands.iter().zip(&called.parameters);
                arguments.try_for_each(|(it, (_, ty))| check_fit(it, *ty))?;
                Op::Host(function, operands)
            }
            library::Op::Over { name } => {
                let function = known(Over::named(name), name)?;
                let fits = operands.len() == if function == Over::Best { 3 } else { 2 };
                require(fits, "an operator has too many or too few operands")?;
                Op::Over(function, operands)
            }
            library::Op::Item => Op::Item,
            library::Op::Broken { message } => Op::Broken(message.clone()),
        })
    }
}
