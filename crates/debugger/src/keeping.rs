//! Turns a run into a scenario test.

use sandtable_model::expression::quote_text;
use sandtable_model::test::{Expectation, Test, TimedInput, When};
use sandtable_model::{Scenario, trimmed};
use sandtable_runtime::AgentView;
use sandtable_runtime::watch::{Observer, Tallied};

use crate::intervention::Intervention;
use crate::{Debugger, RunState};
use std::sync::Arc;

/// A crowd gets suggestions for only its first members.
const MOST_AGENTS: usize = 12;
/// What a deadline allows beyond the time that something took, so that a small edit does not fail the test.
const LEEWAY: f64 = 0.2;

/// A test with no expectations yet, and some that its run meets.
pub struct KeptRun {
    pub test: Test,
    pub suggestions: Vec<Suggestion>,
    /// Whether the author also set values, forced answers or edited during the run, which a test cannot repeat.
    pub leaves_changes_out: bool,
}

pub struct Suggestion {
    pub expectation: Expectation,
    /// Whether it is one that most authors would want.
    pub is_likely: bool,
}

impl Debugger {
    /// The run up to the present moment as a test of its scenario. `fresh` is the same setup, started from the project as it is now.
    pub fn keep_as_test(&self, fresh: Self, name: &str) -> Option<KeptRun> {
        let scenario = fresh.project().get::<Scenario>(&self.setup.scenario)?;
        let earlier = self.setup.test.and_then(|index| scenario.tests.get(index));
        let mut test = earlier.cloned().unwrap_or_else(|| Test::new(name));
        let (tick, rehearsal) = (self.timeline.now.tick(), &self.timeline.now.rehearsal);
        let seconds_at = |tick| trimmed(rehearsal.seconds_at(tick), 4).parse().unwrap_or_default();
        let inputs = self.inputs().filter(|(at, _)| *at <= tick);
        test.inputs.extend(
            inputs.map(|(at, input)| TimedInput {
                at: seconds_at(at),
                input: input.json().to_owned(),
            }),
        );
        let first_seed = Some(self.setup.seed).filter(|seed| *seed != 1);
        let (name, seconds) = (name.to_owned(), Some(seconds_at(tick)));
        let test = Test {
            name,
            seeds: 1,
            first_seed,
            share: 1.0,
            at_most: None,
            margin: None,
            seconds,
            expect: Vec::new(),
            ..test
        };

        let past = &self.timeline.interventions[..self.timeline.past()];
        let leaves_changes_out = past.iter().any(|(_, it)| !matches!(it, Intervention::Input(_)));
        let replay = (leaves_changes_out
            || !Arc::ptr_eq(&fresh.first.compiled, &self.first.compiled))
        .then(|| {
            let mut replay = fresh.with_inputs_of(self);
            replay.seek(tick);
            replay
        });
        let end = &replay.as_ref().unwrap_or(self).timeline.now;
        let members = end.rehearsal.world.scenario()?.members.keys();
        let agents =
            members.filter_map(|agent| end.rehearsal.runtime.agent(*agent)).take(MOST_AGENTS);
        let suggestions = agents.flat_map(|agent| suggestions(end, agent)).collect();
        Some(KeptRun { test, suggestions, leaves_changes_out })
    }
}

/// How an agent ends up, what it has started and sent, in order, and then the calls of its first behavior that it never made.
fn suggestions(end: &RunState, agent: AgentView) -> Vec<Suggestion> {
    let (run_view, code) = (end.rehearsal.run_view(), end.rehearsal.runtime.program().code());
    let length_s = trimmed(end.rehearsal.seconds_at(end.tick()), 4).parse().unwrap_or_default();
    let first_s = |name: &str| run_view.tallies(agent.id(), name)[0].first_s;
    let base =
        agent.stacks().next().and_then(|mut stack| stack.next()).map(|frame| frame.site().behavior);
    let calls = end.version.compiled.calls();
    let own_calls = base.map(|base| calls.by_behavior(base)).unwrap_or_default();
    let behaviors = code
        .behaviors
        .iter()
        .filter(|it| it.origin.is_authored() && Some(it.name.as_str()) != base);
    let starts = behaviors
        .map(|it| ("Starts", &it.name, first_s(&it.name), own_calls.contains(it.name.as_str())));
    let sends = code
        .events
        .iter()
        .map(|it| ("Sends", &it.name, first_s(&Tallied::Sent(&it.name).to_string()), true));
    let mut all: Vec<_> = starts
        .chain(sends)
        .filter(|(count, _, at_s, is_own)| at_s.is_finite() || (*is_own && *count == "Starts"))
        .collect();
    all.sort_by(|a, b| a.2.total_cmp(&b.2));
    let suggestion = |(count, name, at_s, is_own): (&str, &String, f64, bool)| {
        let when = if at_s.is_finite() {
            When::By(((at_s * (1.0 + LEEWAY)).floor() + 1.0).min(length_s))
        } else {
            When::Never
        };
        let name = if count == "Starts" { quote_text(name) } else { name.clone() };
        let that = format!("{count}({name}) > 0");
        let is_likely = is_own && at_s.is_finite() && at_s > 0.5;
        Suggestion {
            expectation: Expectation { who: agent.name().into_owned(), when, that },
            is_likely,
        }
    };
    let fact = |that| Suggestion {
        expectation: Expectation { who: agent.name().into_owned(), when: When::AtTheEnd, that },
        is_likely: true,
    };
    end.rehearsal
        .world
        .facts(agent.id())
        .into_iter()
        .map(fact)
        .chain(all.into_iter().map(suggestion))
        .collect()
}
