//! What can be wrong with an experiment.

mod overrides;
mod targets;
mod varied;

use sandtable_compiler::{Mistake, Scope, Symbols, Type};
use sandtable_model::experiment::{Experiment, Measure, MeasureTiming, Vary};
use sandtable_model::{Place, Population, Problem, Project, Scenario, did_you_mean};

struct Checker<'a> {
    project: &'a Project,
    symbols: &'a Symbols,
    /// The scenarios that the experiment runs, by name.
    scenarios: Vec<(&'a str, &'a Scenario)>,
    problems: Vec<Problem>,
}

pub(crate) fn check(project: &Project, symbols: &Symbols) -> Vec<Problem> {
    let of_one = |(path, experiment): (&str, &Experiment)| {
        let found = |name: &String| {
            project.by_stem::<Scenario>().find(|it| it.0 == name).map(|it| (it.0, it.2))
        };
        let scenarios = experiment.scenarios().iter().filter_map(found).collect();
        let mut checker = Checker { project, symbols, scenarios, problems: Vec::new() };
        checker.experiment(experiment, &Place::file(path));
        checker.problems
    };
    project.all::<Experiment>().flat_map(of_one).collect()
}

impl Checker<'_> {
    fn require(&mut self, holds: bool, place: Place, cause: impl Into<String>, remedy: &str) {
        self.problems.extend((!holds).then(|| Problem::error("experiment", place, cause, remedy)));
    }

    fn one_of<'n>(
        &mut self,
        kind: &str,
        name: &str,
        all: impl Iterator<Item = &'n str>,
        place: Place,
    ) -> bool {
        let all: Vec<&str> = all.collect();
        let remedy = || did_you_mean(name, all.iter().copied(), "Choose one that is there.");
        let unknown = || {
            Problem::error("unknown-name", place, format!("there is no {kind} `{name}`"), remedy())
        };
        self.problems.extend((!all.contains(&name)).then(unknown));
        all.contains(&name)
    }

    fn report<T>(&mut self, outcome: Result<T, Vec<Mistake>>, place: &Place) {
        self.problems.extend(outcome.err().into_iter().flatten().map(|it| it.at(place)));
    }

    fn scenario(&mut self, name: &str, place: Place) {
        self.one_of("scenario", name, self.project.by_stem::<Scenario>().map(|it| it.0), place);
    }

    fn population(&mut self, name: &str, place: Place) {
        self.one_of("population", name, self.project.by_stem::<Population>().map(|it| it.0), place);
    }

    /// Checks that each scenario has `who`. With `can_be_one`, that may also be one member of a group.
    fn who(&mut self, who: &str, can_be_one: bool, place: Place) {
        for (name, scenario) in self.scenarios.clone() {
            let is_member = || {
                can_be_one && scenario.agents.iter().any(|it| it.names().iter().any(|it| it == who))
            };
            if !scenario.agents.iter().any(|it| it.answers_to(who)) && !is_member() {
                let cause =
                    format!("the scenario `{name}` has no agent, group, team or side `{who}`");
                let remedy = did_you_mean(who, scenario.addressees(), "Name one of its own.");
                return self.problems.push(Problem::error("unknown-name", place, cause, remedy));
            }
        }
    }

    fn experiment(&mut self, it: &Experiment, file: &Place) {
        if it.factors.iter().all(|it| it.vary != Vary::Scenario) {
            self.scenario(&it.scenario, file.field("scenario"));
        }
        self.require(
            (1..=Experiment::MOST_RUNS).contains(&it.runs),
            file.field("runs"),
            "an experiment needs from 1 to 1,000,000 runs",
            "Give a number such as 30.",
        );
        self.require(
            it.seconds.is_none_or(|it| it > 0.0),
            file.field("seconds"),
            "its runs end before they begin",
            "Give more than 0 seconds.",
        );
        let cause =
            format!("its factors make more than {} combinations", Experiment::MOST_COMBINATIONS);
        self.require(
            it.combinations() <= Experiment::MOST_COMBINATIONS,
            file.field("factors"),
            cause,
            "Split it into several experiments.",
        );
        let factors = it
            .factors
            .iter()
            .enumerate()
            .map(|(index, it)| (&it.name, file.item("factors", index)));
        let measures = it
            .measures
            .iter()
            .enumerate()
            .map(|(index, it)| (&it.name, file.item("measures", index)));
        let mut names = std::collections::BTreeSet::from([
            "run",
            "seed",
            "status",
            "seconds",
            "state_hash",
            "error",
        ]);
        for (name, place) in factors.chain(measures) {
            let cause = format!("the results would have two columns called `{name}`");
            self.require(names.insert(name), place.field("name"), cause, "Choose another name.");
        }
        self.warn_of_idle_factors(it, file);
        for (index, factor) in it.factors.iter().enumerate() {
            let (place, is_new) = (
                file.item("factors", index),
                it.factors[..index].iter().all(|it| it.vary != factor.vary),
            );
            self.require(
                is_new,
                place.field("vary"),
                "an earlier factor varies the same thing",
                "Delete one of the two.",
            );
            self.factor(factor, &place);
        }
        let longest_s =
            it.seconds.unwrap_or(self.scenarios.iter().map(|it| it.1.seconds).fold(0.0, f64::max));
        for (index, measure) in it.measures.iter().enumerate() {
            self.measure(measure, longest_s, &file.item("measures", index));
            self.targets(it, measure, longest_s, &file.item("measures", index));
        }
        self.numbers(it, file);
        let can_fail = !it.is_a_test || it.targets().next().is_some();
        self.require(
            can_fail,
            file.field("is_a_test"),
            "as a test, it needs a target",
            "Give a measure one, or turn this off.",
        );
    }

    fn expression(
        &mut self,
        text: &str,
        compile: impl FnOnce(&mut Scope) -> Result<sandtable_runtime::code::Expr, Vec<Mistake>>,
        place: Place,
    ) {
        let mut scope = Scope::global(self.symbols);
        match text.trim() {
            "" => self.require(
                false,
                place.clone(),
                "this expression is missing",
                "Write one, such as `Health() > 0`.",
            ),
            _ => self.report(compile(&mut scope), &place),
        }
        self.problems.extend(scope.warnings(&place));
        scope
            .addressees()
            .iter()
            .for_each(|(who, span)| self.who(who, true, place.within(span.clone())));
    }

    fn measure(
        &mut self,
        Measure { who, value, take, .. }: &Measure,
        longest_s: f64,
        place: &Place,
    ) {
        self.who(who, true, place.field("who"));
        if !matches!(take, MeasureTiming::FirstOf { .. }) {
            self.expression(value, |scope| scope.quantity(value), place.field("value"));
        } else if !value.trim().is_empty() {
            let cause = "`FirstOf` counts agents, so this value is ignored";
            self.problems.push(Problem::warning(
                "experiment",
                place.field("value"),
                cause,
                sandtable_model::Remedy::from("Delete it.").with_rewrite(value, ""),
            ));
        }
        let place = place.field("take");
        match take {
            MeasureTiming::AtTheEnd => {}
            MeasureTiming::When(condition) => {
                self.expression(condition, |scope| scope.onlooking(condition, Type::Bool), place)
            }
            MeasureTiming::Every(seconds) => {
                let holds = *seconds > 0.0 && longest_s / seconds <= Experiment::MOST_SAMPLES;
                self.require(
                    holds,
                    place,
                    "a measure can be taken at most 1,000 times in a run",
                    "Take it less often.",
                )
            }
            MeasureTiming::FirstOf { outcomes, otherwise } => {
                for (index, it) in outcomes.iter().enumerate() {
                    let place = place.item("outcomes", index);
                    let is_new = it.name != *otherwise
                        && outcomes[..index].iter().all(|other| other.name != it.name);
                    self.require(
                        is_new,
                        place.field("name"),
                        format!("two outcomes are called `{}`", it.name),
                        "Rename one of the two.",
                    );
                    self.expression(
                        &it.condition,
                        |scope| scope.expectation(&it.condition),
                        place.field("if"),
                    );
                }
            }
        }
    }
}
