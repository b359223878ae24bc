//! The texts of an experiment.

use sandtable_model::Place;
use sandtable_model::experiment::{Experiment, MeasureTiming, Vary};

use super::{Purpose, Walk};
use crate::Symbol;

impl Walk<'_> {
    pub(super) fn experiment(&mut self, file: &Place, experiment: &mut Experiment) {
        self.prose(file.field("help"), &mut experiment.help);
        self.label(file.field("scenario"), &mut experiment.scenario);
        for (place, factor) in file.items("factors", &mut experiment.factors) {
            self.label(place.field("name"), &mut factor.name);
            let levels = place.items("levels", &mut factor.levels);
            match &factor.vary {
                Vary::Constant { name }
                | Vary::Value { name, .. }
                | Vary::Mean { attribute: name, .. } => levels
                    .for_each(|(place, it)| self.field(place, Purpose::ValueOf(name.clone()), it)),
                Vary::Scenario | Vary::Population { .. } => {
                    levels.for_each(|(place, it)| self.label(place, it))
                }
                _ => {}
            }
            self.vary(&place.field("vary"), &mut factor.vary);
        }
        for (place, number) in file.items("numbers", &mut experiment.numbers) {
            self.vary(&place.field("vary"), &mut number.vary);
        }
        let expression = || Purpose::About(Vec::new());
        for (place, measure) in file.items("measures", &mut experiment.measures) {
            self.label(place.field("name"), &mut measure.name);
            self.label(place.field("who"), &mut measure.who);
            self.field(place.field("value"), expression(), &mut measure.value);
            for (place, target) in place.items("targets", &mut measure.targets) {
                self.prose(place.field("source"), &mut target.source);
            }
            match &mut measure.take {
                MeasureTiming::When(condition) => {
                    self.field(place.field("take"), expression(), condition)
                }
                MeasureTiming::FirstOf { outcomes, .. } => {
                    for (place, it) in place.field("take").items("outcomes", outcomes) {
                        self.field(place.field("if"), expression(), &mut it.condition);
                    }
                }
                MeasureTiming::AtTheEnd | MeasureTiming::Every(_) => {}
            }
        }
    }

    fn vary(&mut self, place: &Place, vary: &mut Vary) {
        match vary {
            Vary::Value { who, .. } | Vary::Population { who } | Vary::Count { who } => {
                self.label(place.field("who"), who)
            }
            Vary::Mean { population, .. }
            | Vary::Deviation { population, .. }
            | Vary::Part { population, .. } => self.label(place.field("population"), population),
            Vary::Number { name } => self.label(place.field("name"), name),
            Vary::Constant { .. } | Vary::Scenario | Vary::Weight { .. } => {}
        }
        let (field, symbol, name) = match vary {
            Vary::Constant { name } | Vary::Value { name, .. } => {
                ("name", Symbol::Global(name.clone()), name)
            }
            Vary::Mean { attribute, .. } | Vary::Deviation { attribute, .. } => {
                ("attribute", Symbol::Global(attribute.clone()), attribute)
            }
            Vary::Weight { behavior, .. } => {
                ("behavior", Symbol::Callable(behavior.clone()), behavior)
            }
            _ => return,
        };
        self.field(place.field(field), Purpose::Names(symbol), name);
    }
}
