//! The texts of an experiment.

use sandtable_model::Place;
use sandtable_model::experiment::{Experiment, Take, Vary};

use super::{Purpose, Walk};
use crate::Symbol;

impl Walk<'_> {
    pub(super) fn experiment(&mut self, file: &Place, experiment: &mut Experiment) {
        self.prose(file.field("help"), &mut experiment.help);
        for (place, factor) in file.items("factors", &mut experiment.factors) {
            self.label(place.field("name"), &mut factor.name);
            let (field, name) = match &mut factor.vary {
                Vary::Constant { name } | Vary::Value { name, .. } => ("name", name),
                Vary::Mean { attribute, .. } => ("attribute", attribute),
                _ => continue,
            };
            place
                .items("levels", &mut factor.levels)
                .for_each(|(place, it)| self.field(place, Purpose::ValueOf(name.clone()), it));
            self.field(
                place.field("vary").field(field),
                Purpose::Names(Symbol::Global(name.clone())),
                name,
            );
        }
        let expression = || Purpose::About(Vec::new());
        for (place, measure) in file.items("measures", &mut experiment.measures) {
            self.label(place.field("name"), &mut measure.name);
            self.field(place.field("value"), expression(), &mut measure.value);
            match &mut measure.take {
                Take::When(condition) => self.field(place.field("take"), expression(), condition),
                Take::FirstOf { outcomes, .. } => {
                    for (place, it) in place.field("take").items("outcomes", outcomes) {
                        self.field(place.field("if"), expression(), &mut it.condition);
                    }
                }
                Take::AtTheEnd | Take::Every(_) => {}
            }
        }
    }
}
