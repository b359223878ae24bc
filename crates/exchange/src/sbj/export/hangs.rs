//! Finds the nodes that could wait in one-tick mode. SimBionic would go on testing them for ever.

use std::ops::Range;

use sandtable_runtime::code::{Comparison, Core, Expr, Mode, NodeKind, Op, Operator, Target};

use super::hazards::Hazards;
use super::survey::{Link, Manner, is_core};

impl Hazards<'_> {
    pub fn blocked_in_one_tick(&mut self) {
        let (survey, code) = (self.survey, self.survey.code);
        let all = 0..code.behaviors.len() as u32;
        let first = all.filter(|it| code.behaviors[*it as usize].mode == Mode::OneTick);
        let first = first.chain(survey.started(Manner::CompoundStep));
        let mut hurried = survey.above(first, |_| true);
        // A handler goes on top of the frames that it suspends, and takes on their mode.
        for call in survey.links.iter().filter(|it| it.manner == Manner::Call) {
            if survey
                .exposed(call.to)
                .iter()
                .any(|it| code.behaviors[*it as usize].mode == Mode::OneTick)
            {
                let beside = |it: &&Link| it.node == call.node && it.manner == Manner::Interrupt;
                hurried.extend(
                    survey.above(survey.links.iter().filter(beside).map(|it| it.to), |_| true),
                );
            }
        }
        for &node in survey.visited.iter().filter(|it| hurried.contains(&survey.behavior_at(**it)))
        {
            let source = code.node(node);
            let jumps = [Core::Retry, Core::Resume, Core::Rethrow].map(|it| survey.uses(node, it));
            if source.kind != NodeKind::Final
                && !jumps.contains(&true)
                && !self.surely_passes(source.exits.clone(), source.waits(), &mut Vec::new())
            {
                let cause = "this could wait in one-tick mode, where SimBionic would hang";
                let remedy = "Give it a last connector straight to a node, or use another mode.";
                self.refuse(node, cause, remedy);
            }
        }
    }

    /// Whether these connectors are drawn to find a node, at the latest when the callee has ended.
    ///
    /// Only a project with `backtracking: false` can still stop at a dead end, as it did in SimBionic.
    fn surely_passes(&self, exits: Range<u32>, is_call: bool, seen: &mut Vec<u32>) -> bool {
        let code = self.survey.code;
        let mut tests: Vec<&Expr> = Vec::new();
        for connector in exits.map(|it| &code.connectors[it as usize]) {
            let Target::Condition(index) = connector.target else { return true };
            let condition = &code.conditions[index as usize];
            let is_new = !seen.contains(&index);
            seen.push(index);
            if !(is_new && self.surely_passes(condition.exits.clone(), is_call, seen)) {
                continue;
            }
            let test = &condition.test.expr;
            let is_unbound = connector.bindings.is_empty() && condition.bindings.is_empty();
            if matches!(test.op, Op::Number(1.0))
                || (is_call && is_core(test, Core::IsDone))
                || (is_unbound && tests.iter().any(|it| are_opposite(it, test)))
            {
                return true;
            }
            tests.extend(is_unbound.then_some(test));
        }
        false
    }
}

/// Whether two expressions are alike but for where they are written.
fn are_same(a: &Expr, b: &Expr) -> bool {
    let is_same_operation = match (&a.op, &b.op) {
        (Op::Arithmetic(a, _), Op::Arithmetic(b, _)) => a == b,
        (Op::Compare(a, _), Op::Compare(b, _)) => a == b,
        (Op::Dynamic(a, _), Op::Dynamic(b, _)) => a == b,
        (Op::Pure(a, _), Op::Pure(b, _)) => a == b,
        (Op::Host(a, _), Op::Host(b, _)) => a == b,
        (Op::Core(a, _), Op::Core(b, _)) => a == b && !matches!(a, Core::Random | Core::RandomInt),
        (a_op, b_op) if a.operands().is_empty() => a_op == b_op,
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    };
    is_same_operation && a.ty == b.ty && have_same_operands(a, b)
}

fn have_same_operands(a: &Expr, b: &Expr) -> bool {
    let (a, b) = (a.operands(), b.operands());
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_same(a, b))
}

/// Whether two tests are opposites, as `x` and `!x` are, or `n < 3` and `n >= 3`.
fn are_opposite(a: &Expr, b: &Expr) -> bool {
    use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    let comparison = |expr: &Expr| match expr.op {
        Op::Compare(it, _) | Op::Dynamic(Operator::Compare(it), _) => Some(it),
        _ => None,
    };
    [(a, b), (b, a)].into_iter().any(|(a, b)| match (&a.op, comparison(a).zip(comparison(b))) {
        (Op::Not(inner), _) => are_same(inner, b),
        (_, Some((Equal, NotEqual) | (Less, GreaterOrEqual) | (Greater, LessOrEqual))) => {
            have_same_operands(a, b)
        }
        _ => false,
    })
}
