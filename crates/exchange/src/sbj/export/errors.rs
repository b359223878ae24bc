//! Finds the errors that SimBionic would not bring to a catch node as we do.
//!
//! It handles them well only in the text of an action node (B7), and only if a script raises them, as
//! `helpers.js` does for the built-in functions. Of the host's functions, only actions are taken to raise errors.

use std::collections::BTreeSet;

use sandtable_runtime::code::{Core, Expr, NodeKind, Op, Pure, Type};

use super::chart::{split_actions, stays_compound};
use super::hazards::Hazards;
use super::kinds::{NULL, NUMBER, is_action, set_global};
use super::refusal::Part;
use super::survey::{Manner, calls, is_core, named_behavior, parts_of_steps};

const RECOVERIES: [Core; 3] = [Core::Retry, Core::Resume, Core::Rethrow];

impl Hazards<'_> {
    fn can_fail(&self, node: u32, expr: &Expr) -> bool {
        let code = self.survey.code;
        let conversion_can_fail = |value: &Expr, to: Type| match to {
            Type::Any | Type::Bool | Type::Text => false,
            Type::Int | Type::Float | Type::Agent => {
                self.possible_kinds.expression(code.node(node).variant, value) & !(NUMBER | NULL)
                    != 0
            }
            _ => {
                value.ty != to && value.as_constant().is_none_or(|it| code.convert(it, to).is_err())
            }
        };
        let launch_can_fail = |name: &Expr, arguments: &Expr| {
            let behavior = named_behavior(code, name).map(|it| &code.behaviors[it as usize]);
            let types = behavior.iter().flat_map(|it| &it.parameters.variables).map(|it| it.1.ty);
            arguments.operands().iter().zip(types).any(|(value, ty)| conversion_can_fail(value, ty))
        };
        let may_be_too_rare = |frequency: &Expr| !matches!(frequency.op, Op::Number(..=100.0));
        match &expr.op {
            Op::Host(..) => is_action(code, expr),
            Op::Convert(_) | Op::Pure(Pure::Agent, _) => {
                conversion_can_fail(&expr.operands()[0], expr.ty)
            }
            Op::Pure(Pure::Item, all) => {
                all[0].ty != Type::Vector || all[1].as_constant().is_none()
            }
            Op::Pure(Pure::Length, all) => {
                !matches!(all[0].ty, Type::Text | Type::List | Type::Vector)
            }
            Op::Core(function, all) => match function {
                Core::Rethrow => true,
                Core::MessageType | Core::MessageSender | Core::MessageData => {
                    self.message_reads.can_fail(expr)
                }
                Core::SetUpdateFrequency => may_be_too_rare(&all[0]),
                Core::CreateAgent => launch_can_fail(&all[1], &all[2]) || may_be_too_rare(&all[3]),
                Core::SetBehavior | Core::PushBehavior => launch_can_fail(&all[1], &all[2]),
                Core::SetAgentGlobal => {
                    set_global(code, expr).is_some_and(|it| conversion_can_fail(&all[2], it.ty))
                }
                _ => false,
            },
            _ => false,
        }
    }

    /// The behaviors in which an error can begin.
    fn fallible(&self) -> BTreeSet<u32> {
        let (survey, code) = (self.survey, self.survey.code);
        let fails =
            |node: &u32| survey.evaluated(*node).iter().any(|it| self.can_fail(*node, it.1));
        let has_gap = |behavior: &u32| {
            let mut variants = code.behaviors[*behavior as usize].variants.iter();
            variants.all(|it| !code.variants[*it as usize].when.is_empty())
        };
        let failing = survey.live_nodes().filter(fails).map(|it| survey.behavior_at(it));
        failing.chain((0..code.behaviors.len() as u32).filter(has_gap)).collect()
    }

    pub fn misplaced_errors(&mut self) {
        let (survey, code) = (self.survey, self.survey.code);
        let (guarded, fallible) = (survey.under_catch(), self.fallible());
        for node in survey.live_nodes().filter(|it| guarded.contains(&survey.behavior_at(*it))) {
            let source = code.node(node);
            // `Resume` goes on with a compound's next step, which an action node does not have.
            let resumes =
                code.variant_of(node).nodes.clone().any(|it| survey.uses(it, Core::Resume));
            let has_no_text = stays_compound(source)
                || survey.handlers.contains(&node)
                || (resumes && source.kind == NodeKind::Compound);
            let steps =
                if has_no_text { &source.steps[..] } else { split_actions(&source.steps).0 };
            let own = parts_of_steps(steps).map(|it| (Part::Node(node), it));
            for (part, expr) in own.chain(survey.tested(node)) {
                if self.can_fail(node, expr) {
                    let cause =
                        "an error here would not reach the catch node properly in SimBionic";
                    let remedy = "Move what can fail into the text of an action node, or do without the catch node.";
                    self.refuse_beside(node, part, cause, remedy);
                }
            }
        }
        for link in survey.links.iter().filter(|it| guarded.contains(&it.from)) {
            let manner = match link.manner {
                Manner::CompoundStep => "a compound's step",
                Manner::Interrupt => "an interrupt's handler",
                Manner::Call | Manner::Push => continue,
            };
            let keeps_its_errors = |behavior: u32| {
                code.behaviors[behavior as usize].variants.iter().all(|it| {
                    let variant = &code.variants[*it as usize];
                    variant.catch.is_some()
                        && !variant.nodes.clone().any(|it| survey.uses(it, Core::Rethrow))
                })
            };
            let first = Some(link.to).filter(|it| !keeps_its_errors(*it));
            if !survey.above(first, |it| !keeps_its_errors(it.to)).is_disjoint(&fallible) {
                let cause = format!(
                    "an error from {manner} would not reach the catch node properly in SimBionic"
                );
                let remedy = "Give the behavior that is called a catch node of its own.";
                self.refuse(link.node, cause, remedy);
            }
        }
    }

    /// Refuses recoveries with no error to recover from, where SimBionic crashes and we raise one.
    pub fn needless_recoveries(&mut self) {
        let survey = self.survey;
        let entries = survey.code.variants.iter().flat_map(|it| [it.initial, it.always]);
        for node in survey.reached(entries.flatten(), None) {
            for function in RECOVERIES.into_iter().filter(|it| survey.uses(node, *it)) {
                let cause = format!(
                    "`{function:?}` can be reached here before any error is caught, which would crash SimBionic"
                );
                self.refuse(node, cause, "Let only the catch node lead here.");
            }
        }
    }

    pub fn misguided_recoveries(&mut self) {
        let (survey, code) = (self.survey, self.survey.code);
        for &node in &survey.visited {
            let variant = code.variant_of(node);
            let siblings = || survey.visited.range(variant.nodes.clone()).copied();
            // The flag that steers round B10 cannot tell whether the node that failed was a call.
            let reads_done_elsewhere =
                || siblings().any(|it| !code.node(it).waits() && survey.uses(it, Core::IsDone));
            if survey.uses(node, Core::Resume)
                && siblings().any(|it| code.node(it).waits())
                && reads_done_elsewhere()
            {
                let cause = "after `Resume`, SimBionic's `IsDone` would be wrong for one of this chart's nodes";
                self.refuse(node, cause, "Test `IsDone()` only out of call nodes.");
            }
            let recovers = |it: &Expr| RECOVERIES.iter().any(|function| is_core(it, *function));
            if parts_of_steps(&code.node(node).steps).any(recovers)
                && self.catches_again(variant.catch, node)
            {
                let cause =
                    "SimBionic remembers one error only, and a call before this may catch another";
                self.refuse(node, cause, "Call no behavior with a catch node from a catch block.");
            }
        }
    }

    /// Whether a behavior with a catch node can run between a catch node and another of its block.
    fn catches_again(&self, catch: Option<u32>, last: u32) -> bool {
        let (survey, code) = (self.survey, self.survey.code);
        let block = survey.reached(catch, Some(last));
        let called = block.iter().flat_map(|it| calls(code.node(*it))).map(|it| it.behavior);
        let called = survey.above(called, |_| true);
        code.variants.iter().any(|it| it.catch.is_some() && called.contains(&it.behavior))
    }
}
