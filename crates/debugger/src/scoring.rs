//! Scores a run by its scenario's rules, and finds the moments that counted.

use std::sync::Arc;

use sandtable_compiler::Scope;
use sandtable_model::Scenario;
use sandtable_model::training::{Counts, Scoring, ScoringRule};
use sandtable_rehearsal::ProbeDetail;
use sandtable_runtime::code::Expr;
use sandtable_runtime::{AgentId, Value};

use crate::intervention::Intervention;
use crate::timeline::apply_due;
use crate::version::Version;
use crate::{Debugger, RunState};

/// What counts again within so many seconds belongs to the same moment.
const SAME_MOMENT_S: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct Scorecard {
    pub scoring: Scoring,
    pub agent: AgentId,
    /// In order of time.
    pub moments: Vec<ScoredMoment>,
    pub seconds: f64,
    pub outcome: Option<String>,
    /// Whether someone set values, forced answers or edited the project during the run.
    pub was_altered: bool,
    /// Whether a person gave any input, or the behaviors did everything.
    pub was_played: bool,
    /// Whether the run was stopped before its scenario's end.
    pub is_cut_short: bool,
}

/// A stretch of a run in which one rule counted.
#[derive(Clone, Debug)]
pub struct ScoredMoment {
    /// The rule's position in the list.
    pub rule: usize,
    pub tick: u64,
    pub seconds: f64,
    last_s: f64,
    /// How many times, seconds or units it counted.
    pub amount: f64,
    /// It is less than the amount would give, once the rule has reached its most.
    pub points: f64,
}

impl Scorecard {
    pub fn score(&self) -> f64 {
        self.scoring.start + self.moments.iter().map(|it| it.points).sum::<f64>()
    }

    /// How the run ended, and what sets it apart from one that was played fairly to its end.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        let flags = [
            (self.is_cut_short, "The run was stopped before its end."),
            (self.was_altered, "The run was altered by hand."),
            (!self.was_played, "Nobody played it."),
        ];
        self.outcome
            .as_deref()
            .into_iter()
            .chain(flags.into_iter().filter(|it| it.0).map(|it| it.1))
    }

    /// The amount and the points of one rule.
    pub fn of_rule(&self, rule: usize) -> (f64, f64) {
        let own = self.moments.iter().filter(|it| it.rule == rule);
        own.fold((0.0, 0.0), |(amount, points), it| (amount + it.amount, points + it.points))
    }

    fn count(&mut self, rule: usize, amount: f64, state: &RunState) {
        let (seconds, ScoringRule { points, at_most, .. }) =
            (state.rehearsal.seconds(), &self.scoring.rules[rule]);
        let room = (at_most.unwrap_or(f64::INFINITY) - self.of_rule(rule).1.abs()).max(0.0);
        let points = (points * amount).clamp(-room, room);
        match self
            .moments
            .iter_mut()
            .rfind(|it| it.rule == rule)
            .filter(|it| seconds - it.last_s <= SAME_MOMENT_S)
        {
            Some(moment) => {
                (moment.last_s, moment.amount, moment.points) =
                    (seconds, moment.amount + amount, moment.points + points)
            }
            None => self.moments.push(ScoredMoment {
                rule,
                tick: state.tick(),
                seconds,
                last_s: seconds,
                amount,
                points,
            }),
        }
    }
}

fn compiled(scoring: &Scoring, version: &Version) -> Result<Vec<Expr>, String> {
    let of_rule = |rule: &ScoringRule| {
        let expr = Scope::global(&version.compiled.symbols).quantity(&rule.that);
        expr.map_err(|mistakes| {
            format!(
                "the rule “{}” has an error: {}. {}",
                rule.name, mistakes[0].cause, mistakes[0].remedy
            )
        })
    };
    scoring.rules.iter().map(of_rule).collect()
}

impl Debugger {
    /// Scores all that has been run, also past the present moment. A refusal is a sentence with its remedy.
    pub fn score(&self) -> Result<Scorecard, String> {
        let all = &self.timeline.interventions;
        let edits = all.iter().filter_map(|(_, it)| {
            if let Intervention::Edit(version) = it { Some(version) } else { None }
        });
        let latest = edits.clone().next_back().unwrap_or(&self.first);
        let scenario = latest.project.get::<Scenario>(&self.setup.scenario);
        let Scenario { scoring, seconds: length_s, .. } = scenario.filter(|it| !it.scoring.rules.is_empty())
            .ok_or("its scenario had no scoring rules when it began. Add some under Scoring, and run it again.")?;
        if self.is_shown_as_recorded() {
            return Err("this Sandtable would play the run differently. Review it with the one that recorded it.".to_owned());
        }
        let mut state = RunState::first(self.first.clone());
        let (last_tick, tick_s) = (self.log().last_tick(), state.rehearsal.seconds_at(1));
        let was_altered =
            all.iter().any(|(tick, it)| *tick < last_tick && !matches!(it, Intervention::Input(_)));
        let mut card = Scorecard {
            scoring: scoring.clone(),
            agent: AgentId(0),
            moments: Vec::new(),
            seconds: 0.0,
            outcome: None,
            was_altered,
            was_played: all.iter().any(|(_, it)| matches!(it, Intervention::Input(_))),
            is_cut_short: false,
        };
        let (mut version, mut exprs) = (state.version.clone(), compiled(scoring, &state.version)?);
        let (mut values, mut scored) = (vec![0.0; exprs.len()], None);
        apply_due(&mut state, all);
        while state.tick() < last_tick && !state.rehearsal.is_over() {
            if !Arc::ptr_eq(&version, &state.version) {
                (version, exprs) = (state.version.clone(), compiled(scoring, &state.version)?);
            }
            state.run_tick(ProbeDetail::Deeds, &mut |_| ());
            scored = scored.or_else(|| {
                state
                    .rehearsal
                    .runtime
                    .agents()
                    .find(|it| it.name() == scoring.who)
                    .map(|it| it.id())
            });
            let is_last = state.tick() == last_tick || state.rehearsal.is_over();
            for (index, (rule, agent)) in
                scoring.rules.iter().zip(scored.into_iter().cycle()).enumerate()
            {
                let value = match state.rehearsal.watch(agent, &exprs[index]) {
                    _ if rule.counts == Counts::AtTheEnd && !is_last => continue,
                    Ok(Value::Bool(holds)) => f64::from(u8::from(holds)),
                    Ok(number) => number.as_float().filter(|it| it.is_finite()).unwrap_or(0.0),
                    Err(fault) => {
                        return Err(format!(
                            "the rule “{}” cannot be worked out at {:.2} s: {fault}.",
                            rule.name,
                            state.rehearsal.seconds()
                        ));
                    }
                };
                let amount = match rule.counts {
                    Counts::EachTime => {
                        (value - std::mem::replace(&mut values[index], value)).max(0.0)
                    }
                    Counts::EachSecond => value * tick_s,
                    Counts::AtTheEnd => value,
                };
                if amount != 0.0 {
                    card.count(index, amount, &state);
                }
            }
            apply_due(&mut state, all);
        }
        card.agent = scored.ok_or_else(|| {
            format!("{} has not been in the run. Play on until that agent arrives.", scoring.who)
        })?;
        Ok(Scorecard {
            is_cut_short: state.rehearsal.outcome().is_none()
                && state.rehearsal.seconds() + tick_s < *length_s,
            seconds: state.rehearsal.seconds(),
            outcome: state.rehearsal.outcome().map(str::to_owned),
            ..card
        })
    }
}
