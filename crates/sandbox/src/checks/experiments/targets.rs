//! What can be wrong with a measure's targets and its margin.

use sandtable_compiler::{Scope, Type};
use sandtable_model::experiment::{Across, Aim, Experiment, Measure, MeasureTiming};
use sandtable_model::{Place, trimmed};

use super::Checker;

impl Checker<'_> {
    pub(super) fn targets(
        &mut self,
        experiment: &Experiment,
        measure: &Measure,
        longest_s: f64,
        place: &Place,
    ) {
        let is_positive = |number: f64| number > 0.0 && number.is_finite();
        self.require(
            measure.margin.is_none_or(is_positive),
            place.field("margin"),
            "a margin must be more than 0",
            "Give one such as 0.03.",
        );
        for (place, target) in place.items("targets", &measure.targets) {
            self.require(
                is_positive(target.tolerance),
                place.field("tolerance"),
                "a tolerance must be more than 0",
                "Give one such as 0.05.",
            );
            self.require(
                target.tolerance < 1.0
                    || !(matches!(target.aim, Aim::Shares(_)) || self.is_a_share(measure)),
                place.field("tolerance"),
                "a share can never miss a tolerance of 1 or more",
                "Write 5% as 0.05.",
            );
            for (name, level) in &target.at {
                let place = place.entry("at", name);
                self.one_of(
                    "factor",
                    name,
                    experiment.factors.iter().map(|it| it.name.as_str()),
                    place.clone(),
                );
                let factor = experiment.factors.iter().find(|it| it.name == *name);
                if let Some(factor) = factor.filter(|it| it.level_called(level).is_none()) {
                    self.one_of(
                        &format!("level of `{name}` called"),
                        level,
                        factor.levels.iter().map(String::as_str),
                        place,
                    );
                }
            }
            self.aim(&target.aim, measure, longest_s, place.field("is"));
        }
    }

    fn is_a_share(&self, measure: &Measure) -> bool {
        measure.across != Across::Sum
            && Scope::global(self.symbols)
                .quantity(&measure.value)
                .is_ok_and(|it| it.ty == Type::Bool)
    }

    fn aim(&mut self, aim: &Aim, measure: &Measure, longest_s: f64, place: Place) {
        let name = &measure.name;
        let values = match (aim, &measure.take) {
            (Aim::Shares(shares), MeasureTiming::FirstOf { outcomes, otherwise }) => {
                let all = || outcomes.iter().map(|it| it.name.as_str()).chain([otherwise.as_str()]);
                shares
                    .keys()
                    .for_each(|outcome| _ = self.one_of("outcome", outcome, all(), place.clone()));
                let (total, has_all) =
                    (shares.values().sum::<f64>(), all().all(|it| shares.contains_key(it)));
                let is_sound = !shares.is_empty()
                    && total.is_finite()
                    && shares.values().all(|it| *it >= 0.0)
                    && if has_all { total > 0.0 } else { total <= 1.0 + 1e-9 };
                let cause = format!("these shares come to {}", trimmed(total, 3));
                self.require(
                    is_sound,
                    place.clone(),
                    cause,
                    "Give shares from 0 to 1, or a count for every outcome.",
                );
                let is_counted = matches!(measure.across, Across::Sum | Across::Mean);
                return self.require(
                    is_counted,
                    place,
                    format!("`{name}` does not count its outcomes"),
                    "Take their Sum or their Mean.",
                );
            }
            (_, MeasureTiming::FirstOf { .. }) => {
                return self.require(
                    false,
                    place,
                    format!("`{name}` has several outcomes"),
                    "Give the share of each, as in `fires: 70%`.",
                );
            }
            (Aim::Shares(_), _) => {
                return self.require(
                    false,
                    place,
                    format!("`{name}` has no outcomes"),
                    "Give a value or a range.",
                );
            }
            (Aim::Curve(points), MeasureTiming::Every(_)) => {
                let is_within = !points.is_empty()
                    && points.iter().all(|(seconds, _)| (0.0..=longest_s).contains(seconds));
                self.require(
                    is_within,
                    place.clone(),
                    format!("a curve needs times from 0 to {longest_s} s"),
                    "Correct its times, or make the runs longer.",
                );
                points.iter().map(|(_, value)| *value).collect()
            }
            (Aim::Curve(_), _) => {
                return self.require(
                    false,
                    place,
                    format!("`{name}` is not taken over time"),
                    "Take it every so many seconds, or give a value.",
                );
            }
            (Aim::Range(low, high), _) => {
                self.require(
                    low <= high,
                    place.clone(),
                    format!("no value lies from {low} to {high}"),
                    "Put the lesser number first.",
                );
                vec![*low, *high]
            }
            (Aim::Value(value), _) => vec![*value],
        };
        if self.is_a_share(measure) {
            let holds = values.iter().all(|it| (0.0..=1.0).contains(it));
            self.require(
                holds,
                place,
                format!("`{name}` is a share, from 0 to 1"),
                "Write 30% as 0.3.",
            );
        } else {
            self.require(
                values.iter().all(|it| it.is_finite()),
                place,
                "this is not a usable number",
                "Give an ordinary one.",
            );
        }
    }
}
