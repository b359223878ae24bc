//! Finds the nodes that could meet a defect of SimBionic's which the export has no way round.

use sandtable_runtime::code::{Core, Mode, NodeKind, Op, Step};

use super::chart::stays_compound;
use super::kinds::PossibleKinds;
use super::messages::MessageReads;
use super::refusal::{Part, Refusal, Refused};
use super::survey::{Manner, Survey, calls, is_core};

pub(super) struct Hazards<'a> {
    pub survey: &'a Survey<'a>,
    pub possible_kinds: &'a PossibleKinds<'a>,
    pub message_reads: MessageReads<'a>,
    found: Vec<Refused>,
}

pub(super) fn find(survey: &Survey, possible_kinds: &PossibleKinds) -> Vec<Refused> {
    let message_reads = MessageReads::of(survey);
    let mut hazards = Hazards { survey, possible_kinds, message_reads, found: Vec::new() };
    hazards.skipped_always_blocks();
    hazards.always_nodes_in_charts();
    hazards.nested_interrupts();
    hazards.interrupts_to_actions();
    hazards.broken_compounds();
    hazards.blocked_in_one_tick();
    hazards.early_requests();
    hazards.lost_results();
    hazards.dead_members();
    hazards.misplaced_errors();
    hazards.needless_recoveries();
    hazards.misguided_recoveries();
    hazards.found
}

impl Hazards<'_> {
    pub fn refuse(&mut self, node: u32, cause: impl Into<String>, remedy: &'static str) {
        self.refuse_beside(node, Part::Node(node), cause, remedy);
    }

    pub fn refuse_beside(
        &mut self,
        node: u32,
        part: Part,
        cause: impl Into<String>,
        remedy: &'static str,
    ) {
        let refusal = Refusal { cause: cause.into(), remedy };
        self.found.push(Refused { variant: self.survey.code.node(node).variant, part, refusal });
    }

    fn name(&self, behavior: u32) -> &str {
        &self.survey.code.behaviors[behavior as usize].name
    }

    /// An abort skips always blocks (B2).
    fn skipped_always_blocks(&mut self) {
        let (survey, code) = (self.survey, self.survey.code);
        for node in survey.live_nodes() {
            for behavior in survey.aborted_at(node) {
                let (name, Some(obstacle)) = (self.name(behavior), survey.obstacle(behavior))
                else {
                    continue;
                };
                let cause = format!(
                    "`{name}` can be aborted here, and SimBionic would skip its always block, which {obstacle}"
                );
                self.refuse(
                    node,
                    cause,
                    "Wait for it with `IsDone()`, or move that work to where the abort leads.",
                );
            }
            if survey.uses(node, Core::SetBehavior)
                && let Some(variant) = code.variants.iter().find(|it| it.always.is_some())
            {
                let name = self.name(variant.behavior);
                let cause = format!(
                    "`{name}` can be aborted here, and SimBionic would skip its always block"
                );
                self.refuse(
                    node,
                    cause,
                    "Let that behavior end by itself, or do without its always node.",
                );
            }
        }
    }

    /// SimBionic counts an always block as done with once a connector has led to it.
    fn always_nodes_in_charts(&mut self) {
        for variant in &self.survey.code.variants {
            let Some(always) = variant.always else { continue };
            let chart =
                self.survey.reached([variant.initial, variant.catch].into_iter().flatten(), None);
            let leads_there = |node: &u32| {
                self.survey.searches[*node as usize].ways.iter().any(|it| it.to == always)
            };
            if variant.catch == Some(always) || chart.iter().any(leads_there) {
                let cause = "SimBionic would not run this always block at the end, once the chart has led here";
                self.refuse(always, cause, "Give the always block a node of its own.");
            }
        }
    }

    /// An interrupt within another wakes what the outer one has suspended (B3).
    fn nested_interrupts(&mut self) {
        let (survey, code) = (self.survey, self.survey.code);
        let interrupts = || survey.links.iter().filter(|it| it.manner == Manner::Interrupt);
        let is_pushed_on = survey.started(Manner::Push).next().is_some();
        for outer in interrupts().filter(|it| is_pushed_on || code.node(it.node).waits()) {
            let within = survey.exposed(outer.to);
            if let Some(inner) = interrupts().find(|it| within.contains(&it.from)) {
                let name = self.name(inner.from);
                let cause = format!(
                    "an interrupt within `{name}` would make SimBionic wake what is suspended here"
                );
                self.refuse(outer.node, cause, "Make this interrupt's handler non-interruptible.");
            }
        }
    }

    /// B4. A call stands in for the node, and keeps its timing only at the base of a multi-tick stack.
    fn interrupts_to_actions(&mut self) {
        let (survey, code) = (self.survey, self.survey.code);
        for &node in survey.handlers.iter().filter(|it| !code.node(**it).waits()) {
            let behavior = survey.behavior_at(node);
            let first = survey.started(Manner::Push).chain([behavior]);
            let stack = survey.above(first, |it| it.manner != Manner::CompoundStep);
            if survey.links.iter().any(|it| it.to == behavior)
                || stack.iter().any(|it| code.behaviors[*it as usize].mode != Mode::MultiTick)
                || calls(code.node(node)).next().is_some()
            {
                let cause = "SimBionic never returns from an interrupt to anything but a call";
                self.refuse(node, cause, "Move this into a behavior, and call that here.");
            }
        }
    }

    /// A compound loses its marks, and runs again after an interrupt (B6).
    fn broken_compounds(&mut self) {
        let (survey, code) = (self.survey, self.survey.code);
        for link in survey.links.iter().filter(|it| it.manner == Manner::CompoundStep) {
            let variant = code.variant_of(link.node);
            let remedy = "Move the steps into a one-tick behavior, and call that here.";
            if [variant.catch, variant.always].contains(&Some(link.node)) {
                self.refuse(
                    link.node,
                    "SimBionic ignores a catch or always mark on a compound",
                    remedy,
                );
            }
            if survey.interrupts(link.node).next().is_some() {
                self.refuse(
                    link.node,
                    "SimBionic runs a compound again after an interrupt",
                    remedy,
                );
            }
        }
    }

    /// SimBionic changes the stack in the middle of an expression, and we do so after the node.
    fn early_requests(&mut self) {
        let (survey, code) = (self.survey, self.survey.code);
        for node in survey.live_nodes() {
            let source = code.node(node);
            let is_plain = calls(source).next().is_none() && !survey.handlers.contains(&node);
            let last = match source.steps.last() {
                Some(Step::Do(formula)) if is_plain && !stays_compound(source) => {
                    Some(&formula.expr)
                }
                _ => None,
            };
            for (part, expr) in survey.evaluated(node) {
                use Core::{PushBehavior, Resume, Rethrow, Retry, SetBehavior};
                if let Op::Core(
                    function @ (Retry | Resume | Rethrow | SetBehavior | PushBehavior),
                    _,
                ) = expr.op
                    && !last.is_some_and(|it| std::ptr::eq(it, expr))
                {
                    let cause =
                        format!("SimBionic would carry out `{function:?}` before what follows it");
                    self.refuse_beside(node, part, cause, "Put it last in an action node.");
                }
            }
        }
    }

    /// An out parameter's value waits in a global until the caller takes it.
    fn lost_results(&mut self) {
        let (survey, code) = (self.survey, self.survey.code);
        let intruders = survey.intruders();
        for node in survey.live_nodes() {
            for call in calls(code.node(node)).filter(|it| !it.outputs.is_empty()) {
                let mut variants = code.behaviors[call.behavior as usize].variants.iter();
                let is_final =
                    |it: &Option<u32>| it.is_some_and(|it| code.node(it).kind == NodeKind::Final);
                let ends_at_once = variants.any(|it| {
                    let variant = &code.variants[*it as usize];
                    [variant.initial, variant.catch].iter().any(is_final)
                });
                let resumes =
                    code.variant_of(node).nodes.clone().any(|it| survey.uses(it, Core::Resume));
                let (when, remedy) = if intruders.contains(&call.behavior) {
                    (
                        "from a behavior that also runs in an interrupt or is pushed",
                        "Hand the value back in a global.",
                    )
                } else if ends_at_once {
                    (
                        "from a behavior whose initial or catch node is final",
                        "Put an empty node before that one.",
                    )
                } else if resumes {
                    ("to a chart that uses `Resume`", "Hand the value back in a global.")
                } else if code.node(node).waits() && call.outputs.iter().any(|it| it.slot.is_global)
                {
                    (
                        "straight to a global",
                        "Give a local, and bind the global on the next connector.",
                    )
                } else {
                    continue;
                };
                let cause = format!(
                    "SimBionic has no out parameters, and nothing can stand in for one {when}"
                );
                self.refuse(node, cause, remedy);
            }
        }
    }

    /// A destroyed agent stays in its groups (B12).
    fn dead_members(&mut self) {
        let survey = self.survey;
        if survey.live_nodes().any(|it| survey.uses(it, Core::DestroyAgent)) {
            for node in survey.live_nodes() {
                for (part, _) in
                    survey.evaluated(node).into_iter().filter(|it| is_core(it.1, Core::GroupSize))
                {
                    let cause =
                        "SimBionic still counts the members that `DestroyAgent` has removed";
                    self.refuse_beside(node, part, cause, "Keep the count on a blackboard.");
                }
            }
        }
    }
}
