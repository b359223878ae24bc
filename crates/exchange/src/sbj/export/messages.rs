//! Finds the reads of a message that can meet an empty queue, and so raise an error.

use std::collections::BTreeSet;

use sandtable_runtime::code::{Core, Expr, Op, Step, Target};

use super::refusal::Part;
use super::survey::{Survey, expressions, is_core};

/// Follows each path through the charts, with whether a message is sure to be waiting there.
pub(super) struct MessageReads<'a> {
    survey: &'a Survey<'a>,
    /// The reads that some path reaches with no true `HasMessage()` since the last `NextMessage()`.
    unguarded: BTreeSet<*const Expr>,
}

impl<'a> MessageReads<'a> {
    pub fn of(survey: &'a Survey<'a>) -> Self {
        let (code, mut reads) = (survey.code, Self { survey, unguarded: BTreeSet::new() });
        let (intruders, mut dropping) = (survey.intruders(), BTreeSet::new());
        // Such a drop can come between any two nodes, or any two conditions.
        let (mut intruder_drops, mut search_drops) = (false, false);
        for node in survey.live_nodes() {
            let behavior = survey.behavior_at(node);
            for (part, _) in
                survey.evaluated(node).iter().filter(|it| is_core(it.1, Core::NextMessage))
            {
                dropping.insert(behavior);
                intruder_drops |= intruders.contains(&behavior) || survey.handlers.contains(&node);
                search_drops |= !matches!(part, Part::Node(_));
            }
        }
        let entries = code.variants.iter().flat_map(|it| [it.initial, it.catch, it.always]);
        let mut waiting: Vec<_> = entries.flatten().map(|it| (Target::Node(it), false)).collect();
        let mut seen = BTreeSet::new();
        while let Some((target, was_sure)) = waiting.pop() {
            if !seen.insert((target, was_sure)) {
                continue;
            }
            let (is_sure, exits) = match target {
                Target::Node(index) => {
                    let (node, mut chart) =
                        (code.node(index), code.variant_of(index).nodes.clone());
                    let comes_back = dropping.contains(&survey.behavior_at(index))
                        && chart.any(|it| {
                            survey.uses(it, Core::Retry) || survey.uses(it, Core::Resume)
                        });
                    let is_kept = !(intruder_drops || comes_back);
                    let is_sure = reads.after_steps(&node.steps, was_sure && is_kept, &dropping);
                    (is_sure && is_kept, node.exits.clone())
                }
                Target::Condition(index) => {
                    let condition = &code.conditions[index as usize];
                    let is_sure = reads.after_steps(&condition.bindings, was_sure, &dropping);
                    (reads.after(&condition.test.expr, is_sure).0, condition.exits.clone())
                }
            };
            for connector in exits.map(|it| &code.connectors[it as usize]) {
                let is_sure = is_sure && !search_drops;
                let is_sure = reads.after_steps(&connector.bindings, is_sure, &dropping);
                waiting.push((connector.target, is_sure));
            }
        }
        reads
    }

    pub fn can_fail(&self, read: &Expr) -> bool {
        self.unguarded.contains(&std::ptr::from_ref(read))
    }

    /// `dropping` has the behaviors that use `NextMessage`.
    fn after_steps(&mut self, steps: &[Step], was_sure: bool, dropping: &BTreeSet<u32>) -> bool {
        steps.iter().fold(was_sure, |is_sure, step| {
            let is_sure = self.after_all(expressions(step), is_sure);
            let Step::Call(call) = step else { return is_sure };
            is_sure && self.survey.above([call.behavior], |_| true).is_disjoint(dropping)
        })
    }

    fn after_all<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>, was_sure: bool) -> bool {
        all.into_iter().fold(was_sure, |is_sure, expr| self.after(expr, is_sure) == (true, true))
    }

    /// Whether a message is sure to be waiting once the expression has proved true, and once it has proved false.
    fn after(&mut self, expr: &Expr, was_sure: bool) -> (bool, bool) {
        match &expr.op {
            Op::Core(Core::HasMessage, _) => (true, was_sure),
            Op::Core(Core::NextMessage, _) => (false, false),
            Op::Core(Core::MessageType | Core::MessageSender | Core::MessageData, _) => {
                self.unguarded.extend((!was_sure).then_some(std::ptr::from_ref(expr)));
                (was_sure, was_sure)
            }
            Op::Not(inner) => {
                let (if_true, if_false) = self.after(inner, was_sure);
                (if_false, if_true)
            }
            Op::And(pair) => {
                let left = self.after(&pair[0], was_sure);
                let right = self.after(&pair[1], left.0);
                (right.0, left.1 && right.1)
            }
            Op::Or(pair) => {
                let left = self.after(&pair[0], was_sure);
                let right = self.after(&pair[1], left.1);
                (left.0 && right.0, right.1)
            }
            Op::Choice(parts) => {
                let test = self.after(&parts[0], was_sure);
                let (then, otherwise) =
                    (self.after(&parts[1], test.0), self.after(&parts[2], test.1));
                (then.0 && otherwise.0, then.1 && otherwise.1)
            }
            _ => {
                let is_sure = self.after_all(expr.operands(), was_sure);
                (is_sure, is_sure)
            }
        }
    }
}
