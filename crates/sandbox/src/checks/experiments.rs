//! What can be wrong with an experiment.

mod overrides;

use sandtable_compiler::{Mistake, Scope, Symbols, Type, shifted_mean};
use sandtable_model::experiment::{Experiment, Factor, Measure, MeasureTiming, Vary};
use sandtable_model::{
    Globals, Place, Population, Problem, Project, Scenario, Severity, Spread, did_you_mean,
};
use sandtable_rehearsal::scenario::attribute_out_of_range;

use sandtable_site::{Number, Numbers};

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
        }
    }

    fn factor(&mut self, Factor { vary, levels, .. }: &Factor, place: &Place) {
        self.require(
            !levels.is_empty(),
            place.field("levels"),
            "this factor has no level",
            "Give it the values to try.",
        );
        let (what, project, symbols) = (place.field("vary"), self.project, self.symbols);
        let mut ty = None;
        match vary {
            Vary::Scenario => {}
            Vary::Constant { name } => {
                let constants = project
                    .all::<Globals>()
                    .flat_map(|it| &it.1.constants)
                    .map(|it| it.name.as_str());
                if self.one_of("constant", name, constants, what) {
                    ty = Scope::global(symbols).variables().find(|it| it.0 == name).map(|it| it.1);
                }
            }
            Vary::Value { who, name } => {
                self.who(who, false, what.field("who"));
                let unknown = |remedy| {
                    Problem::error(
                        "unknown-name",
                        what.field("name"),
                        format!("there is no attribute, global or category `{name}`"),
                        remedy,
                    )
                };
                ty = symbols
                    .settable_type(name)
                    .map_err(|remedy| self.problems.push(unknown(remedy)))
                    .ok();
                self.warn_if_overwritten(name, &what);
            }
            Vary::Mean { population, attribute } => {
                self.population(population, what.field("population"));
                self.one_of(
                    "attribute",
                    attribute,
                    symbols.attributes().iter().map(String::as_str),
                    what.field("attribute"),
                );
            }
            Vary::Population { who } => self.who(who, false, what.field("who")),
            Vary::Count { who } => {
                let has_group = |it: &(&str, &Scenario)| {
                    it.1.agents.iter().any(|it| it.answers_to(who) && it.count.is_some())
                };
                let cause = format!("`{who}` takes in no group whose size could vary");
                self.require(
                    self.scenarios.iter().all(has_group),
                    what.field("who"),
                    cause,
                    "Name a group, or give that agent a count in the scenario.",
                );
            }
            Vary::Number { name } => drop(self.one_of(
                "number of the sandbox",
                name,
                Numbers::TABLE.iter().map(|it| it.name),
                what,
            )),
        }
        let mut values = Vec::new();
        for (index, level) in levels.iter().enumerate() {
            let place = place.item("levels", index);
            self.require(
                !levels[..index].contains(level),
                place.clone(),
                format!("the level `{level}` is given twice"),
                "Delete one of the two.",
            );
            let within = |range: &std::ops::RangeInclusive<f64>| {
                (
                    level.parse().is_ok_and(|it| range.contains(&it)),
                    format!("`{level}` is no number from {} to {}", range.start(), range.end()),
                )
            };
            let (holds, cause) = match vary {
                Vary::Scenario => {
                    self.scenario(level, place);
                    continue;
                }
                Vary::Population { .. } => {
                    self.population(level, place);
                    continue;
                }
                Vary::Count { .. } => (
                    level.parse().is_ok_and(|count| {
                        (1..=sandtable_model::limits::MOST_AGENTS).contains(&count)
                    }),
                    format!("`{level}` is no head count from 1 to 100,000"),
                ),
                Vary::Mean { population, attribute } => {
                    self.warn_of_a_shifted_mean(population, attribute, level, &place);
                    within(&(0.0..=1.0))
                }
                Vary::Number { name } => {
                    Number::named(name).map_or((true, String::new()), |number| {
                        let cause = format!("`{level}` is no number {}", number.allowed());
                        (level.parse().is_ok_and(|value| number.allows(value)), cause)
                    })
                }
                Vary::Constant { .. } | Vary::Value { .. } => {
                    let Some(ty) = ty else { continue };
                    // The results would name a level that never ran.
                    let warnings = Scope::global(symbols).warnings_of(level, ty, &place);
                    self.problems.extend(warnings.into_iter().map(|warning| match warning.rule {
                        "truncated" => Problem { severity: Severity::Error, ..warning },
                        _ => warning,
                    }));
                    let value = match Scope::global(symbols).constant(level, ty) {
                        Ok(value) => {
                            if let Vary::Value { name, .. } = vary {
                                self.problems
                                    .extend(attribute_out_of_range(symbols, name, &value, &place));
                            }
                            symbols.literal(&value)
                        }
                        wrong => {
                            self.report(wrong, &place);
                            continue;
                        }
                    };
                    let is_new = !values.contains(&value) || levels[..index].contains(level);
                    let cause = format!(
                        "as {}, this level comes to {value}, as an earlier one does",
                        symbols.type_name(ty)
                    );
                    values.push(value);
                    (is_new, cause)
                }
            };
            self.require(holds, place, cause, "Correct this level.");
        }
    }

    fn warn_of_a_shifted_mean(
        &mut self,
        population: &str,
        attribute: &str,
        level: &str,
        place: &Place,
    ) {
        let spreads = self
            .project
            .named::<Population>(population)
            .into_iter()
            .flat_map(|it| &it.1.attributes);
        let Some(mean) = level.parse().ok().filter(|it| (0.0..=1.0).contains(it)) else { return };
        for spread in spreads.filter(|it| it.name == attribute) {
            self.problems.extend(shifted_mean(&Spread { mean, ..spread.clone() }, place));
        }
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
