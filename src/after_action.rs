//! The after-action review of a run, for `sandtable review` and the window alike.

pub mod class;
pub mod page;
mod views;

use std::path::Path;

use sandtable_debugger::{Debugger, Scorecard, ScoredMoment};
use sandtable_model::paths::Shown;
use sandtable_model::training::{Counts, ScoringRule};
use sandtable_model::{paths, trimmed};
use sandtable_runtime::AgentId;
pub use views::Views;

use crate::{recordings, worlds};

/// How many moments a review tells of, which are those with the most points.
const MOST_MOMENTS: usize = 12;

pub struct AfterAction {
    pub scenario: String,
    pub seed: u64,
    pub card: Scorecard,
    /// In order of time.
    pub moments: Vec<KeyMoment>,
}

/// A moment that decided the score.
pub struct KeyMoment {
    pub scored: ScoredMoment,
    /// The opponent who had most to do with it, and why it acted as it did.
    pub opponent: Option<(AgentId, String)>,
    /// A run with no map has none.
    pub views: Option<Views>,
}

/// Points with their sign, as in `+5` or `−2.5`.
pub fn signed(points: f64) -> String {
    match trimmed(points.abs(), 1) {
        zero if zero == "0" => zero,
        size => format!("{}{size}", if points < 0.0 { '−' } else { '+' }),
    }
}

/// How often or how long a rule has counted, as in `3 times` or `4.5 s`.
pub fn amount(rule: &ScoringRule, amount: f64) -> String {
    match (rule.counts, trimmed(amount, 1).as_str()) {
        (Counts::EachSecond, seconds) => format!("{seconds} s"),
        (Counts::EachTime, "0") => "never".to_owned(),
        (Counts::EachTime, "1") => "once".to_owned(),
        (Counts::EachTime, times) => format!("{times} times"),
        (Counts::AtTheEnd, value) => format!("{value} at the end"),
    }
}

/// A recording, played to its end and ready to be scored.
pub fn played(path: &Path) -> Result<Debugger, String> {
    let recordings::Opened { ending, mut debugger, .. } = recordings::open(path)?;
    debugger.seek(ending.tick());
    match ending.correction(&debugger).is_some() || ending.doubt(&debugger).is_some() {
        true => Err(format!(
            "{} cannot be scored, as this Sandtable plays it differently. Review it with the one that recorded it.",
            path.shown()
        )),
        false => Ok(debugger),
    }
}

impl AfterAction {
    pub fn of(mut debugger: Debugger) -> Result<Self, String> {
        let card = debugger.score()?;
        let mut decisive: Vec<ScoredMoment> =
            card.moments.iter().filter(|it| signed(it.points) != "0").cloned().collect();
        decisive.sort_by(|a, b| b.points.abs().total_cmp(&a.points.abs()));
        // Each rule that has counted gets a moment before any gets a second.
        let mut seen = Vec::new();
        let (firsts, others): (Vec<_>, Vec<_>) = decisive.into_iter().partition(|it| {
            !seen.contains(&it.rule) && {
                seen.push(it.rule);
                true
            }
        });
        let mut decisive: Vec<ScoredMoment> =
            firsts.into_iter().chain(others).take(MOST_MOMENTS).collect();
        decisive.sort_by_key(|it| it.tick);

        let compiled = worlds::compile(debugger.project());
        let key_moment = |scored: ScoredMoment| {
            debugger.seek(scored.tick);
            let opponent = views::opponent_of(debugger.rehearsal(), card.agent)
                .filter(|_| card.scoring.rules[scored.rule].counts != Counts::AtTheEnd);
            let account = |agent| {
                Some(
                    debugger
                        .account(agent)?
                        .in_words(compiled.whole(debugger.project()), &compiled.symbols)
                        .to_string(),
                )
            };
            KeyMoment {
                opponent: opponent.and_then(|it| Some((it, account(it)?))),
                views: Views::new(debugger.rehearsal(), card.agent, opponent),
                scored,
            }
        };
        let moments = decisive.into_iter().map(key_moment).collect();
        Ok(Self {
            scenario: paths::stem(&debugger.setup().scenario).to_owned(),
            seed: debugger.setup().seed,
            card,
            moments,
        })
    }

    /// As in `trainee scores 72 in office, after 80.5 s. The trainee is down.`
    pub fn summary(&self) -> String {
        let Scorecard { scoring, seconds, .. } = &self.card;
        let (score, seconds) = (trimmed(self.card.score(), 1), trimmed(*seconds, 1));
        let opening =
            format!("{} scores {score} in {}, after {seconds} s.", scoring.who, self.scenario);
        self.card.remarks().fold(opening, |said, remark| said + " " + remark)
    }

    /// Each objective in the order of its first rule, with its points and the positions of its rules.
    pub fn by_objective(&self) -> Vec<(&str, f64, Vec<usize>)> {
        let mut all: Vec<(&str, f64, Vec<usize>)> = Vec::new();
        for (index, rule) in self.card.scoring.rules.iter().enumerate() {
            let name = if rule.objective.is_empty() { "Other rules" } else { &rule.objective };
            let position = all.iter().position(|it| it.0 == name).unwrap_or(all.len());
            all.extend((position == all.len()).then(|| (name, 0.0, Vec::new())));
            all[position].1 += self.card.of_rule(index).1;
            all[position].2.push(index);
        }
        all
    }

    pub fn rule_of(&self, moment: &KeyMoment) -> &ScoringRule {
        &self.card.scoring.rules[moment.scored.rule]
    }

    /// As in `12.5 s: Corners left unchecked (2 times, −4)`.
    pub fn title_of(&self, moment: &KeyMoment) -> String {
        let (rule, ScoredMoment { seconds, points, .. }) = (self.rule_of(moment), &moment.scored);
        format!(
            "{seconds:.1} s: {} ({}, {})",
            rule.name,
            amount(rule, moment.scored.amount),
            signed(*points)
        )
    }
}
