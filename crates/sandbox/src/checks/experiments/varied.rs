//! What can be wrong with an experiment's factors and free numbers.

use sandtable_compiler::{Scope, Type, shifted_mean};
use sandtable_model::experiment::{Experiment, Factor, FreeNumber, Vary};
use sandtable_model::{Globals, Place, Population, Problem, Scenario, Severity, Spread};
use sandtable_rehearsal::scenario::attribute_out_of_range;
use sandtable_site::{Number, Numbers};

use super::Checker;

impl Checker<'_> {
    pub(super) fn numbers(&mut self, experiment: &Experiment, file: &Place) {
        let cause = format!("it has more than {} numbers", Experiment::MOST_NUMBERS);
        self.require(
            experiment.numbers.len() <= Experiment::MOST_NUMBERS,
            file.field("numbers"),
            cause,
            "Split it into several experiments.",
        );
        let has_something_to_fill = !experiment.space_filling || !experiment.numbers.is_empty();
        self.require(
            has_something_to_fill,
            file.field("space_filling"),
            "it has no numbers whose ranges it could fill",
            "Add some, or turn this off.",
        );
        for (index, (place, number)) in
            file.items("numbers", &experiment.numbers).enumerate().take(Experiment::MOST_NUMBERS)
        {
            let FreeNumber { vary, from, to, whole } = &number.within(self.project);
            let earlier = experiment.numbers[..index].iter().map(|it| &it.vary);
            let is_new =
                earlier.chain(experiment.factors.iter().map(|it| &it.vary)).all(|it| it != vary);
            self.require(
                is_new,
                place.field("vary"),
                format!("{vary} is varied twice"),
                "Delete one of the two.",
            );
            let has_room = if *whole { from.ceil() <= to.floor() } else { from <= to };
            self.require(
                has_room && (to - from).is_finite(),
                place.field("to"),
                format!("no value lies from {from} to {to}"),
                "Put the lesser bound first.",
            );
            let ty = self.vary(vary, &place.field("vary"));
            let is_a_number = !matches!(vary, Vary::Scenario | Vary::Population { .. })
                && ty.is_none_or(|ty| matches!(ty, Type::Int | Type::Float));
            self.require(
                is_a_number,
                place.field("vary"),
                format!("{vary} is no number"),
                "Make it a factor.",
            );
            let bounds = if *whole { [from.ceil(), to.floor()] } else { [*from, *to] };
            for (field, bound) in ["from", "to"].into_iter().zip(bounds).filter(|_| is_a_number) {
                self.level(vary, ty, &bound.to_string(), place.field(field));
            }
        }
    }

    pub(super) fn factor(&mut self, Factor { vary, levels, .. }: &Factor, place: &Place) {
        self.require(
            !levels.is_empty(),
            place.field("levels"),
            "this factor has no level",
            "Give it the values to try.",
        );
        let (ty, mut values) = (self.vary(vary, &place.field("vary")), Vec::new());
        for (index, level) in levels.iter().enumerate() {
            let (place, is_repeated) =
                (place.item("levels", index), levels[..index].contains(level));
            self.require(
                !is_repeated,
                place.clone(),
                format!("the level `{level}` is given twice"),
                "Delete one of the two.",
            );
            if let Vary::Mean { population, attribute } = vary {
                self.warn_of_a_shifted_mean(population, attribute, level, &place);
            }
            if let Some((value, ty)) = self.level(vary, ty, level, place.clone()).zip(ty) {
                let cause = format!(
                    "as {}, this level comes to {value}, as an earlier one does",
                    self.symbols.type_name(ty)
                );
                self.require(
                    is_repeated || !values.contains(&value),
                    place,
                    cause,
                    "Correct this level.",
                );
                values.push(value);
            }
        }
    }

    /// Checks that what is varied is there. For a constant or a variable, it gives the type.
    fn vary(&mut self, vary: &Vary, place: &Place) -> Option<Type> {
        let (what, project, symbols) = (place.clone(), self.project, self.symbols);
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
            Vary::Deviation { population, attribute } => {
                self.population(population, what.field("population"));
                let (_, stored) = project.named::<Population>(population)?;
                let spread = stored.attributes.iter().map(|it| it.name.as_str());
                self.one_of(
                    &format!("spread in `{population}` of"),
                    attribute,
                    spread,
                    what.field("attribute"),
                );
            }
            Vary::Part { population, part } => {
                self.population(population, what.field("population"));
                let (_, stored) = project.named::<Population>(population)?;
                let parts = stored.parts.iter().map(|it| it.population.as_str());
                self.one_of(
                    &format!("part of `{population}` called"),
                    part,
                    parts,
                    what.field("part"),
                );
            }
            Vary::Weight { behavior, connector } => self.require(
                project.weight_of(behavior, connector).is_some(),
                what,
                format!("`{behavior}` has no connector `{connector}` with a weight"),
                "Choose a way out of one of its choices.",
            ),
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
        ty
    }

    /// Checks one value. For an expression, it gives what that comes to.
    fn level(
        &mut self,
        vary: &Vary,
        ty: Option<Type>,
        level: &str,
        place: Place,
    ) -> Option<String> {
        let symbols = self.symbols;
        let within = |[least, most]: [f64; 2]| {
            (
                level.parse().is_ok_and(|it| (least..=most).contains(&it)),
                format!("`{level}` is no number from {least} to {most}"),
            )
        };
        let (holds, cause) = match vary {
            Vary::Scenario => {
                self.scenario(level, place);
                return None;
            }
            Vary::Population { .. } => {
                self.population(level, place);
                return None;
            }
            Vary::Count { .. } => (
                level
                    .parse()
                    .is_ok_and(|count| (1..=sandtable_model::limits::MOST_AGENTS).contains(&count)),
                format!("`{level}` is no head count from 1 to 100,000"),
            ),
            Vary::Mean { attribute, .. } => within(symbols.bounds_in_a_population(attribute)),
            Vary::Deviation { attribute, .. } => {
                let [least, most] = symbols.bounds_in_a_population(attribute);
                within([0.0, most - least])
            }
            Vary::Part { .. } | Vary::Weight { .. } => within([0.0, 1e9]),
            Vary::Number { name } => {
                let number = Number::named(name)?;
                (
                    level.parse().is_ok_and(|value| number.allows(value)),
                    format!("`{level}` is no number {}", number.allowed()),
                )
            }
            Vary::Constant { .. } | Vary::Value { .. } => {
                // The results would name a level that never ran.
                let warnings = Scope::global(symbols).warnings_of(level, ty?, &place);
                self.problems.extend(warnings.into_iter().map(|warning| match warning.rule {
                    "truncated" => Problem { severity: Severity::Error, ..warning },
                    _ => warning,
                }));
                let value = Scope::global(symbols).constant(level, ty?);
                let value =
                    value.map_err(|mistakes| self.report::<()>(Err(mistakes), &place)).ok()?;
                if let Vary::Value { name, .. } = vary {
                    self.problems.extend(attribute_out_of_range(symbols, name, &value, &place));
                }
                return Some(symbols.literal(&value));
            }
        };
        self.require(holds, place, cause, "Correct this level.");
        None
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
        let [least, most] = self.symbols.bounds_in_a_population(attribute);
        let Some(mean) = level.parse().ok().filter(|it| (least..=most).contains(it)) else {
            return;
        };
        for spread in spreads.filter(|it| it.name == attribute) {
            self.problems.extend(shifted_mean(
                self.symbols,
                &Spread { mean, ..spread.clone() },
                place,
            ));
        }
    }
}
