//! From the findings of many ticks to one answer, with what lies behind it.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sandtable_runtime::code::{Core, Expr, Op, Step, Target};
use sandtable_runtime::probe::{FrameRef, ScanState};

use super::finding::{Finding, Question, onward};
use super::operands::{Test, parts_of};
use super::record::{Scan, TickRecord};
use super::wording::{chart, node, time, writer};
use super::{Answer, FrameReport, Inquiry, Sentence, Verdict};
use crate::Part;

/// How many ways to a behavior that was not called are told.
const MOST_WAYS: usize = 3;

const MOST_OTHER_WAYS: usize = 3;

impl Inquiry {
    /// Why a node was or was not reached, a condition passed, or a connector followed.
    pub fn about(&self, part: &Part) -> Answer {
        let unknown = |text: &str| Answer {
            verdict: Verdict::Unknown,
            sentence: say![text],
            details: Vec::new(),
        };
        let Some(record) = self.records.last() else { return unknown("Nothing has run yet.") };
        let Some(question) = Question::about(self.code(), part) else {
            return unknown("This chart was not part of the program that ran in this tick.");
        };
        let mut answer = self.answer(&question, question.findings(self.code(), record));
        if answer.verdict < Verdict::Current {
            answer
                .details
                .splice(..0, self.lapses_of(|event| question.waits_for(self.code(), event)));
        }
        if answer.verdict == Verdict::NotOnStack {
            answer.details.splice(..0, self.missed_call(&question, record));
        }
        answer
            .details
            .splice(..0, self.caught_error().filter(|_| answer.verdict != Verdict::Raised));
        answer
    }

    /// Why the agent made no decision in the tick, if it made none.
    pub fn idle(&self) -> Option<Sentence> {
        let Some(record) = self.records.last() else { return Some(say!["Nothing has run yet."]) };
        (record.scans.is_empty() || record.fault.is_some())
            .then(|| say![self.idleness(record), "."])
    }

    /// Each frame, from the base of the main stack on. A stack is as it stood at the tick's weightiest
    /// transition, which is the one nearest its base, or with none, when it was last scanned.
    pub fn overview(&self) -> Vec<FrameReport> {
        let (code, Some(record)) = (self.code(), self.records.last()) else { return Vec::new() };
        let mut scans: Vec<_> = record.scans.iter().filter(|it| it.taken.is_some()).rev().collect();
        scans.sort_by_key(|it| std::cmp::Reverse(it.taken.as_ref().map(|it| it.0)));
        let last_scans: BTreeMap<usize, _> =
            record.scans.iter().chain(scans).map(|it| (it.lane, it)).collect();
        let mut reports = Vec::new();
        for (lane, scan) in last_scans {
            for (depth, frame) in scan.frames.iter().enumerate() {
                let (here, mut seen) = (frame.standing.node, BTreeSet::new());
                if !code.site(here).origin.is_authored() {
                    continue;
                }
                let exits = code.node(here).exits.clone().filter(|_| {
                    !frame.standing.is_aside
                        && !self.case_behaviors.contains(code.site(here).behavior)
                });
                let way = |connector: u32| {
                    let Target::Node(to) = code.connectors[connector as usize].target else {
                        return None;
                    };
                    let part = seen.insert(to).then(|| Part::from(code.site(to)))?;
                    let question = Question::about(code, &part)?.from(here);
                    // In a loop, the frame may be at this node in several passes.
                    let is_here = |it: &&Scan| {
                        it.lane == lane
                            && it.frames.get(depth).is_some_and(|it| it.standing.node == here)
                    };
                    let findings = record
                        .scans
                        .iter()
                        .filter(is_here)
                        .flat_map(|it| question.in_frame(code, record, it, depth));
                    let answer = self.answer(&question, findings.collect());
                    Some((part, code.node(to).label.clone(), answer))
                };
                reports.push(FrameReport {
                    frame: FrameRef { lane, depth },
                    node: code.site(here).into(),
                    title: say![
                        chart(code, here),
                        ", at ",
                        node(code, here),
                        self.failure_of(frame.standing)
                    ],
                    variant: self.choice(scan, depth).map(|it| say!["This variant, as ", it, "."]),
                    ways: onward(code, exits).into_iter().filter_map(way).collect(),
                });
            }
        }
        reports
    }

    /// A clause for a frame whose action has failed, with the reason if that was within the span.
    fn failure_of(&self, standing: ScanState) -> String {
        let label = &self.code().node(standing.node).label;
        let mut failures = self.records.iter().rev().flat_map(|record| &record.failures);
        match failures
            .find(|(action, _)| label.contains(action))
            .and_then(|(_, reason)| reason.as_ref())
        {
            _ if !standing.has_failed => String::new(),
            Some(reason) => format!(", which has failed, as {reason}"),
            None => ", which has failed".to_owned(),
        }
    }

    /// Why the main stack's weightiest transition of these ticks was made.
    pub(super) fn cause_of_the_change(&self) -> Option<Sentence> {
        let code = self.code();
        let scans = self
            .records
            .iter()
            .rev()
            .flat_map(|record| record.scans.iter().map(move |scan| (record, scan)));
        let taken = scans
            .filter(|(_, scan)| scan.lane == 0)
            .filter_map(|(record, scan)| Some((record, scan, scan.taken.as_ref()?)));
        let (record, scan, (depth, path)) = taken.min_by_key(|(.., taken)| taken.0)?;
        let Target::Node(to) = code.connectors[*path.last()? as usize].target else { return None };
        let question =
            Question::about(code, &code.site(to).into())?.from(scan.frames[*depth].standing.node);
        let finding = question
            .in_frame(code, record, scan, *depth)
            .into_iter()
            .find(|it| it.verdict == Verdict::Taken)?;
        Some(self.clause(&question, &finding))
    }

    fn gap(&self, finding: &Finding) -> f64 {
        let test = finding.tried.filter(|_| finding.verdict == Verdict::ConditionFalse);
        test.and_then(|it| Test::of(self.code(), it)?.gap()).unwrap_or(f64::INFINITY)
    }

    /// Compares two findings. The greater is nearer to being taken.
    fn nearness(&self, a: &Finding, b: &Finding) -> Ordering {
        (a.verdict, a.progress)
            .cmp(&(b.verdict, b.progress))
            .then_with(|| self.gap(b).total_cmp(&self.gap(a)))
    }

    /// The answer that some findings give. There must be at least one.
    fn answer(&self, question: &Question, mut findings: Vec<Finding>) -> Answer {
        findings.sort_by(|a, b| self.nearness(a, b));
        let nearest = findings.pop().expect("every question has a finding");
        let clause = self.clause(question, &nearest);
        let mut details = Vec::new();
        if nearest.verdict < Verdict::Current {
            let is_beside = |it: &&Finding| {
                it.tried.is_some() && it.at.map(|it| it.1) == nearest.at.map(|it| it.1)
            };
            for other in findings.iter().rev().filter(is_beside).map(|it| self.clause(question, it))
            {
                let other = Some(other)
                    .filter(|it| *it != clause)
                    .map(|it| say!["On another way there, ", it, "."]);
                details.extend(
                    other.filter(|it| !details.contains(it) && details.len() < MOST_OTHER_WAYS),
                );
            }
        }
        if nearest.verdict == Verdict::ConditionFalse {
            details.extend(self.missing_memberships(question));
        }
        details.extend(self.earlier(question, &nearest));
        details.extend(self.writers(&nearest));
        if let Some((scan, depth)) = nearest.at.filter(|_| nearest.verdict != Verdict::ActionFailed)
        {
            let label = &self.code().node(scan.frames[depth].standing.node).label;
            for (action, excuse) in
                nearest.record.failures.iter().filter(|it| label.contains(&it.0))
            {
                let excuse = excuse.as_ref().map_or_else(String::new, |it| format!(", as {it}"));
                details.push(say![Sentence::code(action, None), " had failed", excuse, "."]);
            }
        }
        let opening = match nearest.verdict {
            Verdict::Taken => "Taken: ",
            Verdict::Current => "Reached: ",
            _ => "Not taken: ",
        };
        Answer { verdict: nearest.verdict, sentence: say![opening, clause, "."], details }
    }

    /// Each event that the question waits for, and that charts send only to groups which the agent is not in.
    fn missing_memberships(&self, question: &Question) -> Vec<Sentence> {
        let (code, run) = (self.code(), self.runtime.look());
        if !(0..code.events.len()).any(|event| question.waits_for(code, event)) {
            return Vec::new();
        }
        let mut receivers: BTreeMap<usize, BTreeSet<Option<&str>>> = BTreeMap::new();
        for step in code.nodes.iter().flat_map(|node| &node.steps) {
            let Step::Do(formula) = step else { continue };
            for part in parts_of(&formula.expr) {
                if let Op::Core(Core::Send, operands) = &part.op
                    && let [to, Expr { op: Op::Number(event), .. }, ..] = &operands[..]
                {
                    let group =
                        if let Op::Constant(value) = &to.op { value.as_text() } else { None };
                    receivers.entry(*event as usize).or_default().insert(group);
                }
            }
        }
        let told = |(event, groups): (usize, BTreeSet<Option<&str>>)| {
            let groups: Vec<&str> = groups.into_iter().collect::<Option<_>>()?;
            let is_a_member = run.groups_of(self.agent).any(|own| groups.contains(&own));
            (question.waits_for(code, event) && !is_a_member).then(|| {
                let (event, groups) = (&code.events[event].name, groups.join(" and "));
                say![format!("{event} is sent to {groups}, and {} is not a member.", self.name)]
            })
        };
        receivers.into_iter().filter_map(told).collect()
    }

    /// The tick of the span that came nearest, if it came nearer than this one.
    fn earlier(&self, question: &Question, now: &Finding) -> Option<Sentence> {
        let (code, (_, before)) = (self.code(), self.records.split_last()?);
        let findings = before.iter().flat_map(|it| question.findings(code, it));
        let findings = findings
            .filter(|it| it.verdict != Verdict::Current && it.verdict >= Verdict::NotRunYet);
        let best = findings
            .max_by(|a, b| self.nearness(a, b))
            .filter(|it| self.nearness(it, now).is_gt())?;
        let span_s = self.records.len() as f64 / f64::from(code.rules.ticks_per_second);
        let opening = match best.verdict {
            Verdict::Taken => "It was last taken at ".to_owned(),
            _ => format!(
                "The nearest miss in the last {} s was at ",
                crate::display::number(span_s, 1)
            ),
        };
        Some(say![opening, time(code, best.record.tick), ": ", self.clause(question, &best), "."])
    }

    /// Who last wrote each variable that decided a test.
    fn writers(&self, finding: &Finding) -> Vec<Sentence> {
        let (code, run) = (self.code(), self.runtime.look());
        let taken = finding.at.filter(|_| finding.verdict == Verdict::Taken).into_iter().flat_map(
            |(scan, depth)| {
                scan.taken.iter().flat_map(|it| &it.1).filter_map(move |it| scan.tried(depth, *it))
            },
        );
        let mut sentences = Vec::new();
        for test in finding.tried.into_iter().chain(taken).filter_map(|it| Test::of(code, it)) {
            let parts = test.deciding().into_iter().flat_map(parts_of);
            for (name, is_global, write) in
                parts.filter_map(|it| test.tried.operand(it)?.variable.as_ref())
            {
                let sentence = writer(run, self.agent, (name, *is_global), write.as_ref());
                sentences.extend(Some(sentence).filter(|it| !sentences.contains(it)));
            }
        }
        sentences
    }

    /// The calls, in charts that were on the stack, that would most directly have led to the question's behavior.
    fn missed_call(&self, question: &Question, record: &TickRecord) -> Vec<Sentence> {
        let code = self.code();
        let frames = record.scans.iter().flat_map(|it| &it.frames);
        let on_stack: BTreeSet<u32> =
            frames.map(|it| code.node(it.standing.node).variant).collect();
        let first = code.variants[question.variant as usize].behavior;
        let (mut waiting, mut seen) = (VecDeque::from([first]), BTreeSet::from([first]));
        let (mut said, mut ways) = (Vec::new(), 0);
        while let Some(behavior) = waiting.pop_front().filter(|_| ways < MOST_WAYS) {
            let calls_it = |it: &u32| {
                code.node(*it)
                    .steps
                    .iter()
                    .any(|it| matches!(it, Step::Call(it) if it.behavior == behavior))
            };
            let callers: Vec<u32> = (0..code.nodes.len() as u32).filter(calls_it).collect();
            let live = callers.iter().filter(|it| on_stack.contains(&code.node(**it).variant));
            let answers = live.filter_map(|caller| {
                let question = Question::about(code, &code.site(*caller).into())?;
                Some((*caller, self.answer(&question, question.findings(code, record))))
            });
            if let Some((caller, Answer { sentence, details, .. })) =
                answers.max_by_key(|it| it.1.verdict)
            {
                let way = say![
                    if ways == 0 {
                        "The way to it is through "
                    } else {
                        "Another way to it is through "
                    },
                    node(code, caller),
                    " in ",
                    chart(code, caller),
                    ". ",
                    sentence
                ];
                said.extend([way].into_iter().chain(details));
                ways += 1;
            }
            waiting.extend(
                callers
                    .iter()
                    .filter(|it| !on_stack.contains(&code.node(**it).variant))
                    .map(|it| code.variant_of(*it).behavior)
                    .filter(|it| seen.insert(*it)),
            );
        }
        said
    }
}
