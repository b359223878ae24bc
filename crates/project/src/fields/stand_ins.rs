//! The texts of the stand-ins.

use sandtable_model::{Place, StandIns};

use super::{Purpose, Walk};
use crate::Symbol;

impl Walk<'_> {
    pub(super) fn stand_ins(&mut self, file: &Place, all: &mut StandIns) {
        let shared = file.items("world_values", &mut all.world_values);
        for (place, it) in shared.chain(file.items("agent_values", &mut all.agent_values)) {
            let purpose = Purpose::ValueOf(it.name.clone());
            self.heading(&place, Symbol::Global, &mut it.name, &mut it.help);
            self.field(place.field("value"), purpose, &mut it.value);
            self.type_name(place.field("type"), &mut it.type_name);
        }
        for (place, it) in file.items("actions", &mut all.actions) {
            let texts = [
                ("do", &mut it.at_the_start),
                ("seconds", &mut it.seconds),
                ("fails_if", &mut it.fails_if),
                ("then", &mut it.then),
            ];
            for (field, text) in texts {
                self.field(
                    place.field(field),
                    Purpose::StandIn { of: it.name.clone(), is_answer: false },
                    text,
                );
            }
            self.function_name(&place, &mut it.name);
        }
        for (place, it) in file.items("predicates", &mut all.predicates) {
            let purpose = Purpose::StandIn { of: it.name.clone(), is_answer: true };
            self.field(place.field("answer"), purpose, &mut it.answer);
            self.function_name(&place, &mut it.name);
        }
    }

    fn function_name(&mut self, owner: &Place, name: &mut String) {
        self.field(owner.field("name"), Purpose::Names(Symbol::Callable(name.clone())), name);
    }
}
