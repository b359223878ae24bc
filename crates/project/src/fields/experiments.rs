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
            let vary = place.field("vary");
            match &mut factor.vary {
                Vary::Value { who, .. } | Vary::Population { who } | Vary::Count { who } => {
                    self.label(vary.field("who"), who)
                }
                Vary::Mean { population, .. } => self.label(vary.field("population"), population),
                Vary::Number { name } => self.label(vary.field("name"), name),
                Vary::Constant { .. } | Vary::Scenario => {}
            }
            let (field, name) = match &mut factor.vary {
                Vary::Constant { name } | Vary::Value { name, .. } => ("name", name),
                Vary::Mean { attribute, .. } => ("attribute", attribute),
                Vary::Scenario | Vary::Population { .. } => {
                    place
                        .items("levels", &mut factor.levels)
                        .for_each(|(place, it)| self.label(place, it));
                    continue;
                }
                Vary::Count { .. } | Vary::Number { .. } => continue,
            };
            place
                .items("levels", &mut factor.levels)
                .for_each(|(place, it)| self.field(place, Purpose::ValueOf(name.clone()), it));
            self.field(vary.field(field), Purpose::Names(Symbol::Global(name.clone())), name);
        }
        let expression = || Purpose::About(Vec::new());
        for (place, measure) in file.items("measures", &mut experiment.measures) {
            self.label(place.field("name"), &mut measure.name);
            self.label(place.field("who"), &mut measure.who);
            self.field(place.field("value"), expression(), &mut measure.value);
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
}
