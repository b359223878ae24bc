//! What can be wrong with a scenario's tests. None of it keeps the scenario itself from running.

use sandtable_compiler::Scope;
use sandtable_model::expression::tokens;
use sandtable_model::test::{Change, Expectation, Test, When};
use sandtable_model::{Place, Problem};

use super::Checker;

impl Checker<'_> {
    pub fn tests(&mut self, file: &Place) {
        self.scoring(file);
        let scenario = self.scenario;
        for (index, test) in scenario.tests.iter().enumerate() {
            let place = file.item("tests", index);
            if scenario.tests[..index].iter().any(|it| it.name == test.name) {
                let cause = format!("two tests are called `{}`", test.name);
                self.problems.push(Problem::warning(
                    "duplicate-name",
                    place.field("name"),
                    cause,
                    "Rename one of the two.",
                ));
            }
            self.bounds(test, &place);
            if test.expect.is_empty() || (test.share == 0.0 && test.at_most.is_none()) {
                let (field, remedy) = match test.expect.is_empty() {
                    true => ("expect", "Add an expectation."),
                    false => ("share", "Raise its least share, or give it a greatest."),
                };
                let cause = format!("the test `{}` cannot fail", test.name);
                self.problems.push(Problem::warning("test", place.field(field), cause, remedy));
            }
            for (index, change) in test.changes.iter().enumerate() {
                self.change(change, &place.item("changes", index));
            }
            for (index, expectation) in test.expect.iter().enumerate() {
                let length_s = test.seconds.unwrap_or(scenario.seconds);
                self.expectation(expectation, length_s, &place.item("expect", index));
            }
        }
    }

    fn expectation(&mut self, expectation: &Expectation, length_s: f64, place: &Place) {
        self.who(&expectation.who, place.field("who"));
        for (place, text) in expectation.conditions(place) {
            let mut scope = Scope::global(self.symbols);
            self.report(scope.expectation(text).err().unwrap_or_default(), &place);
            self.problems.extend(scope.warnings(&place));
            for (who, span) in scope.addressees() {
                self.who(who, place.within(span.clone()));
            }
        }
        let is_outside = |seconds: &f64| !(0.0..=length_s).contains(seconds);
        let kinds = |text: &str| tokens(text).into_iter().map(|token| token.kind);
        let (cause, remedy) = match &expectation.when {
            When::By(seconds) if is_outside(seconds) => {
                ("this time is not within the run", "Make it earlier, or the run longer.")
            }
            When::Within { seconds, .. } if is_outside(seconds) => {
                ("this delay does not fit in the run", "Give from 0 seconds to the run's length.")
            }
            When::Within { after, .. } if kinds(after).eq(kinds(&expectation.that)) => (
                "the two conditions are the same, so there is no delay to test",
                "Give the cause as `after`, and what must follow as `that`.",
            ),
            _ => return,
        };
        self.problems.push(Problem::warning("test", place.field("when"), cause, remedy));
    }

    fn bounds(&mut self, test: &Test, place: &Place) {
        let rules = [
            (
                (1..=Test::MOST_SEEDS).contains(&test.seeds),
                "seeds",
                "a test needs from 1 to 100,000 seeds",
                "Give a number such as 50.",
            ),
            (
                (0.0..=1.0).contains(&test.share),
                "share",
                "a test's share must be from 0 to 1",
                "Write 90% as 0.9.",
            ),
            (
                test.at_most.is_none_or(|it| (test.share..=1.0).contains(&it)),
                "at_most",
                "the greatest share must be from the least to 1",
                "Correct one of the two.",
            ),
            (
                test.margin.is_none_or(|it| it > 0.0 && it < 0.5),
                "margin",
                "the margin must be more than 0 and less than 0.5",
                "Write 3 percentage points as 0.03.",
            ),
            (
                test.seconds.is_none_or(|it| it > 0.0),
                "seconds",
                "this test ends before it begins",
                "Give it more than 0 seconds.",
            ),
        ];
        for (_, field, cause, remedy) in rules.into_iter().filter(|it| !it.0) {
            self.problems.push(Problem::error("test", place.field(field), cause, remedy));
        }
    }

    fn change(&mut self, Change { who, population, behavior, set }: &Change, place: &Place) {
        if self.names.contains(who) && !self.scenario.agents.iter().any(|it| it.answers_to(who)) {
            let (cause, remedy) = (
                format!("{who} is one of a group, which is changed as a whole"),
                "Name the group, or make this one an agent of its own.",
            );
            self.problems.push(Problem::error("test", place.field("who"), cause, remedy));
        }
        self.who(who, place.field("who"));
        self.population(population, place.field("population"));
        if !behavior.is_empty() {
            self.start(behavior, &place.field("behavior"));
        }
        for (name, text) in set {
            let place = place.entry("set", name);
            self.value(name, text, [&place, &place]);
        }
    }
}
