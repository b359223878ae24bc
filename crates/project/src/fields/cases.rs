//! The texts of cues, goals and cases.

use sandtable_compiler::cases::SETS;
use sandtable_model::Place;
use sandtable_model::cases::{Case, Casebook, Pattern};

use super::{Purpose, Walk, choice};
use crate::Symbol;

impl Walk<'_> {
    fn patterns(&mut self, owner: &Place, list: &'static str, texts: &mut [String]) {
        owner.items(list, texts).for_each(|(place, it)| self.label(place, it));
    }

    pub(super) fn casebook(&mut self, file: &Place, book: &mut Casebook) {
        for (place, cue) in file.items("cues", &mut book.cues) {
            self.label(place.field("name"), &mut cue.name);
            self.prose(place.field("help"), &mut cue.help);
            let purpose = Purpose::About(cue.about.iter().map(|it| it.name.clone()).collect());
            if let Some(about) = &mut cue.about {
                self.type_name(place.field("about").field("type"), &mut about.type_name);
                self.field(place.field("about").field("value"), purpose.clone(), &mut about.value);
            }
            self.field(place.field("when"), purpose.clone(), &mut cue.when);
            for (place, argument) in place.items("arguments", &mut cue.arguments) {
                for (place, it) in place.items("values", &mut argument.values) {
                    self.label(place.field("name"), &mut it.name);
                    self.field(place.field("if"), purpose.clone(), &mut it.condition);
                }
            }
        }
        for (place, goal) in file.items("goals", &mut book.goals) {
            self.label(place.field("name"), &mut goal.name);
            self.prose(place.field("help"), &mut goal.help);
            self.field(place.field("while"), Purpose::About(Vec::new()), &mut goal.condition);
            self.field(place.field("default"), Purpose::About(Vec::new()), &mut goal.default);
            self.patterns(&place, "never", &mut goal.never);
        }
        for (place, set) in file.items("sets", &mut book.sets) {
            self.field(
                place.field("name"),
                Purpose::Declares(choice(SETS, &set.name)),
                &mut set.name,
            );
            for (place, case) in place.items("cases", &mut set.cases) {
                self.field(place, Purpose::Names(Symbol::Callable(case.clone())), case);
            }
        }
    }

    pub(super) fn case(&mut self, file: &Place, case: &mut Case) {
        self.heading(file, Symbol::Callable, &mut case.name, &mut case.help);
        let subjects = case.patterns_mut().filter_map(|it| Some(Pattern::parse(it)?.subject));
        let purpose = Purpose::About(subjects.collect());
        self.patterns(file, "needs", &mut case.needs);
        self.patterns(file, "hints", &mut case.hints);
        for (place, step) in file.items("steps", &mut case.steps) {
            self.field(place.field("do"), purpose.clone(), &mut step.text);
            self.patterns(&place, "expect", &mut step.expect);
        }
    }
}
