//! How far a scan got along the ways to a part of a chart, and what stopped it.

use std::collections::BTreeSet;
use std::ops::Range;

use sandtable_rehearsal::lapses::waits_for;
use sandtable_runtime::Status;
use sandtable_runtime::code::{ChoiceBy, Code, Connector, Core, Op, Target};

use super::Verdict;
use super::choices::choice_before;
use super::record::{Scan, TickRecord, Try};
use crate::Part;

/// A part, in the program's terms.
pub(super) struct Question {
    pub variant: u32,
    pub node: Option<u32>,
    /// The connectors by which it is reached, or the one that it is.
    pub goals: BTreeSet<u32>,
    /// The goals, and all connectors that lead to them through conditions.
    approaches: BTreeSet<u32>,
    /// The nodes from which it can be reached.
    pub sources: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Finding<'a> {
    pub verdict: Verdict,
    pub record: &'a TickRecord,
    /// The scan, and the depth of the frame in it.
    pub at: Option<(&'a Scan, usize)>,
    /// The try that decided it.
    pub tried: Option<&'a Try>,
    /// The connector at which the way ended.
    pub connector: Option<u32>,
    /// How many conditions held on the way.
    pub progress: usize,
}

fn exits_of(code: &Code, connector: u32) -> Range<u32> {
    match code.connectors[connector as usize].target {
        Target::Condition(condition) => code.conditions[condition as usize].exits.clone(),
        Target::Node(_) => 0..0,
    }
}

/// The connectors that can be reached from some, in the order in which they would first be tried.
pub(crate) fn onward(code: &Code, first: impl DoubleEndedIterator<Item = u32>) -> Vec<u32> {
    let (mut found, mut seen, mut waiting) =
        (Vec::new(), BTreeSet::new(), first.rev().collect::<Vec<_>>());
    while let Some(connector) = waiting.pop() {
        if seen.insert(connector) {
            found.push(connector);
            waiting.extend(exits_of(code, connector).rev());
        }
    }
    found
}

impl Question {
    /// The question about a part, or `None` if the program has no such chart.
    pub fn about(code: &Code, part: &Part) -> Option<Self> {
        let behavior = &code.behaviors[code.find_behavior(&part.behavior).ok()? as usize];
        let variant = *behavior
            .variants
            .iter()
            .find(|it| code.variants[**it as usize].position == part.variant)?;
        let nodes = code.variants[variant as usize].nodes.clone();
        let all = onward(code, nodes.clone().flat_map(|it| code.node(it).exits.clone()));
        let is_goal = |index: &u32| {
            let connector = &code.connectors[*index as usize];
            let target = match connector.target {
                Target::Node(node) => &code.node(node).id,
                Target::Condition(condition) => &code.conditions[condition as usize].id,
            };
            connector.id == *part.id || *target == *part.id
        };
        let goals: BTreeSet<u32> = all.iter().copied().filter(is_goal).collect();
        let mut approaches = goals.clone();
        loop {
            let is_new = |it: &u32| {
                !approaches.contains(it) && exits_of(code, *it).any(|it| approaches.contains(&it))
            };
            let new: Vec<u32> = all.iter().copied().filter(is_new).collect();
            if new.is_empty() {
                break;
            }
            approaches.extend(new);
        }
        let leads_there =
            |node: &u32| code.node(*node).exits.clone().any(|it| approaches.contains(&it));
        let sources = nodes.clone().filter(leads_there).collect();
        let node = nodes.into_iter().find(|it| code.node(*it).id == *part.id);
        Some(Self { variant, node, goals, approaches, sources })
    }

    /// Whether a condition on one of its ways waits for an event.
    pub fn waits_for(&self, code: &Code, event: usize) -> bool {
        self.approaches.iter().any(|connector| match code.connectors[*connector as usize].target {
            Target::Condition(index) => {
                waits_for(&code.conditions[index as usize].test.expr, event)
            }
            Target::Node(_) => false,
        })
    }

    /// Whether all its ways from a node wait for that node's call to end, so that nothing could cut the call short.
    fn only_waits(&self, code: &Code, node: u32) -> bool {
        let ways = code.node(node).exits.clone().filter(|it| self.approaches.contains(it));
        ways.map(|it| &code.connectors[it as usize])
            .all(|it| it.on.is_some() || (!it.interrupt && matches!(it.target, Target::Node(_))))
    }

    /// Leaves out the ways that start from any other node.
    pub fn from(self, source: u32) -> Self {
        Self { sources: vec![source], ..self }
    }

    /// What a tick shows: at least one finding. The last of the nearest is the answer.
    pub fn findings<'a>(&self, code: &Code, record: &'a TickRecord) -> Vec<Finding<'a>> {
        let finding = |verdict, at| Finding {
            verdict,
            record,
            at,
            tried: None,
            connector: None,
            progress: 0,
        };
        let behavior = code.variants[self.variant as usize].behavior;
        let mut findings = vec![match record.status {
            Some(Status::Stopped) => finding(Verdict::InError, None),
            _ if record.scans.is_empty() => finding(Verdict::Idle, None),
            _ => finding(Verdict::NotOnStack, None),
        }];
        for scan in &record.scans {
            for (depth, frame) in scan.frames.iter().enumerate() {
                let (node, at) = (frame.standing.node, Some((scan, depth)));
                if code.node(node).variant != self.variant {
                    let is_other = code.variant_of(node).behavior == behavior;
                    findings.extend(is_other.then(|| finding(Verdict::OtherVariant, at)));
                    continue;
                }
                findings.extend((Some(node) == self.node).then(|| finding(Verdict::Current, at)));
                if !frame.standing.is_aside {
                    findings.extend(self.in_frame(code, record, scan, depth));
                }
            }
        }
        findings
    }

    /// What one frame shows: at least one finding, if the frame is in the question's chart.
    pub fn in_frame<'a>(
        &self,
        code: &Code,
        record: &'a TickRecord,
        scan: &'a Scan,
        depth: usize,
    ) -> Vec<Finding<'a>> {
        let standing = scan.frames[depth].standing;
        let finding = |verdict| Finding {
            verdict,
            record,
            at: Some((scan, depth)),
            tried: None,
            connector: None,
            progress: 0,
        };
        let verdict = match () {
            () if self.goals.is_empty() => Verdict::Unconnected,
            () if !self.sources.contains(&standing.node) => Verdict::NotCurrent,
            () if standing.is_suspended => Verdict::Suspended,
            () if !standing.has_begun => Verdict::NotRunYet,
            () if standing.is_midway => Verdict::Waiting,
            () if depth < scan.floor() && self.only_waits(code, standing.node) => Verdict::Waiting,
            () if depth < scan.floor() => Verdict::ShutOut,
            () if scan.taken.as_ref().is_some_and(|it| it.0 < depth) => Verdict::CallerWon,
            () => return self.along_the_ways(code, finding(Verdict::DeadEnd), (scan, depth)),
        };
        vec![finding(verdict)]
    }

    /// Follows what was tried toward the goal and on to a node, with a finding wherever a way ends.
    fn along_the_ways<'a>(
        &self,
        code: &Code,
        blank: Finding<'a>,
        (scan, depth): (&'a Scan, usize),
    ) -> Vec<Finding<'a>> {
        let standing = scan.frames[depth].standing;
        let path = scan.taken.as_ref().filter(|it| it.0 == depth).map(|it| it.1.as_slice());
        if path.is_some_and(|path| path.iter().any(|it| self.goals.contains(it))) {
            return vec![Finding { verdict: Verdict::Taken, ..blank }];
        }
        let (mut findings, mut seen) = (Vec::new(), BTreeSet::new());
        let mut waiting: Vec<_> =
            code.node(standing.node).exits.clone().map(|it| (it, 0, false)).collect();
        while let Some((connector, progress, has_passed)) = waiting.pop() {
            if !(has_passed || self.approaches.contains(&connector))
                || !seen.insert((connector, has_passed))
            {
                continue;
            }
            let tried = scan.tried(depth, connector);
            let exits = exits_of(code, connector);
            let Connector { on, weight, .. } = &code.connectors[connector as usize];
            let is_ruled_out =
                |weight: f64| (weight <= 0.0 || weight.is_nan()) && is_by_chance(code, connector);
            let verdict = match tried.map(|it| it.result) {
                Some(None) if on.is_some() && !standing.is_done => Verdict::Waiting,
                Some(None)
                    if on.is_some() && on.as_deref() != scan.frames[depth].outcome.as_deref() =>
                {
                    Verdict::OtherOutcome
                }
                None if weight.is_some()
                    && scan
                        .weight(depth, connector)
                        .is_some_and(|it| path.is_some() || is_ruled_out(it)) =>
                {
                    Verdict::Outweighed
                }
                Some(Some(true)) if !exits.is_empty() => {
                    let has_passed = has_passed || self.goals.contains(&connector);
                    waiting.extend(exits.map(|it| (it, progress + 1, has_passed)));
                    continue;
                }
                Some(Some(true)) => Verdict::DeadEnd,
                Some(Some(false)) => Verdict::ConditionFalse,
                Some(None)
                    if (progress == 0 || weight.is_some())
                        && !standing.is_done
                        && is_direct(code, connector) =>
                {
                    Verdict::Waiting
                }
                _ if scan.fault.is_some() => Verdict::Raised,
                _ if path.is_some() => Verdict::EarlierWon,
                _ => Verdict::DeadEnd,
            };
            let decided_by = match verdict {
                Verdict::ConditionFalse => vec![connector],
                Verdict::EarlierWon => path.unwrap_or_default().to_vec(),
                _ => Vec::new(),
            };
            let is_failure =
                standing.has_failed && decided_by.iter().any(|it| asks_if_failed(code, *it));
            let verdict = if is_failure { Verdict::ActionFailed } else { verdict };
            findings.push(Finding {
                verdict,
                tried,
                connector: Some(connector),
                progress,
                ..blank
            });
        }
        if findings.is_empty() { vec![blank] } else { findings }
    }
}

fn is_by_chance(code: &Code, connector: u32) -> bool {
    choice_before(code, connector).is_some_and(|choice| choice.choice == Some(ChoiceBy::Chance))
}

fn is_direct(code: &Code, connector: u32) -> bool {
    matches!(code.connectors[connector as usize].target, Target::Node(_))
}

fn asks_if_failed(code: &Code, connector: u32) -> bool {
    let Target::Condition(condition) = code.connectors[connector as usize].target else {
        return false;
    };
    code.conditions[condition as usize].test.expr.any(&|op| matches!(op, Op::Core(Core::Failed, _)))
}
