//! The values that free numbers have now, and the numbers and bounds to begin with.

use sandtable_compiler::{Scope, Symbols, Type};
use sandtable_model::experiment::{Experiment, FreeNumber, Vary};
use sandtable_model::scenario::Numbers;
use sandtable_model::{Participant, Population, Project, Scenario, Spread};
use sandtable_site::Number;

fn agents<'a>(
    project: &'a Project,
    experiment: &'a Experiment,
) -> impl Iterator<Item = &'a Participant> {
    experiment
        .scenarios()
        .iter()
        .filter_map(|name| project.named::<Scenario>(name))
        .flat_map(|(_, it)| &it.agents)
}

fn spread<'a>(project: &'a Project, population: &str, attribute: &str) -> Option<&'a Spread> {
    project.named::<Population>(population)?.1.attributes.iter().find(|it| it.name == attribute)
}

/// The value in the project, if it has one, and that is one number.
pub fn present_value(
    project: &Project,
    symbols: &Symbols,
    experiment: &Experiment,
    vary: &Vary,
) -> Option<f64> {
    let worked_out =
        |text: &str| Scope::global(symbols).constant(text, Type::Float).ok()?.as_float();
    let first_value = |name: &str| {
        let globals = &symbols.code().globals;
        globals.first_value(globals.find(name)?).as_float()
    };
    let first_of = |who: &str| agents(project, experiment).find(|agent| agent.answers_to(who));
    match vary {
        Vary::Constant { name } => worked_out(&sandtable_model::expression::quote_name(name)),
        Vary::Value { who, name } => match first_of(who)?.set.get(name) {
            Some(text) => worked_out(text),
            None => first_value(name).filter(|_| {
                first_of(who).is_some_and(|it| it.population.is_empty() && it.roster.is_empty())
            }),
        },
        Vary::Mean { population, attribute } => spread(project, population, attribute)
            .map(|it| it.mean)
            .or_else(|| first_value(attribute)),
        Vary::Deviation { population, attribute } => {
            Some(spread(project, population, attribute)?.deviation)
        }
        Vary::Part { population, part } => Some(
            project
                .named::<Population>(population)?
                .1
                .parts
                .iter()
                .find(|it| it.population == *part)?
                .weight,
        ),
        Vary::Weight { behavior, connector } => worked_out(project.weight_of(behavior, connector)?),
        Vary::Count { who } => agents(project, experiment)
            .filter(|it| it.answers_to(who))
            .find_map(|it| it.count)
            .map(|count| count as f64),
        Vary::Number { name } => {
            let set = project
                .all::<Numbers>()
                .last()
                .and_then(|(_, numbers)| numbers.set.get(name).copied());
            set.or(Number::named(name).map(|number| number.default))
        }
        Vary::Population { .. } | Vary::Scenario => None,
    }
}

/// A free number with bounds that suit it.
pub fn free_number(
    project: &Project,
    symbols: &Symbols,
    experiment: &Experiment,
    vary: Vary,
) -> FreeNumber {
    let now = present_value(project, symbols, experiment, &vary);
    let around = now
        .filter(|now| *now != 0.0)
        .map_or([0.0, 1.0], |now| [(now / 2.0).min(now * 2.0), (now / 2.0).max(now * 2.0)]);
    let [from, to] = match &vary {
        // A mean at the very end of the range is not what its members average.
        Vary::Mean { population, attribute } => {
            let ([least, most], spread) =
                (symbols.bounds_in_a_population(attribute), spread(project, population, attribute));
            let room = spread.map_or(0.0, |it| it.deviation / 2.0).min((most - least) / 4.0);
            [least + room, most - room]
        }
        Vary::Deviation { attribute, .. } => {
            let [least, most] = symbols.bounds_in_a_population(attribute);
            [0.0, (most - least) / 4.0]
        }
        Vary::Value { name, .. } => symbols.bounds_of(name).unwrap_or(around),
        Vary::Part { .. } | Vary::Weight { .. } => [around[0] / 5.0, around[1] * 2.0],
        Vary::Number { name } => Number::named(name).map_or(around, |it| {
            around.map(|bound| bound.clamp(*it.range.start(), *it.range.end()))
        }),
        Vary::Count { .. } => [around[0].max(1.0), around[1]],
        _ => around,
    };
    let tidy = |bound: f64| sandtable_model::trimmed(bound, 9).parse().unwrap_or(bound);
    FreeNumber::new(vary, [tidy(from.min(now.unwrap_or(from))), tidy(to.max(now.unwrap_or(to)))])
}

/// The means of the populations from which some measured agents are drawn, and the weights of a mixture.
/// With targets, only their measures count.
pub fn usual_numbers(
    project: &Project,
    symbols: &Symbols,
    experiment: &Experiment,
) -> Vec<FreeNumber> {
    let has_targets = experiment.targets().next().is_some();
    let measures: Vec<_> =
        experiment.measures.iter().filter(|it| !has_targets || !it.targets.is_empty()).collect();
    let is_measured = |agent: &&Participant| {
        measures.iter().any(|it| agent.answers_to(&it.who) || agent.names().contains(&it.who))
    };
    let mut all: Vec<Vary> = Vec::new();
    for agent in agents(project, experiment).filter(is_measured) {
        let Some((_, own)) = project.named::<Population>(&agent.population) else { continue };
        let is_overridden = |attribute: &String| {
            let sets_it = |vary: &Vary| matches!(vary, Vary::Value { who, name } if name == attribute && agent.answers_to(who));
            agent.set.contains_key(attribute)
                || experiment.factors.iter().any(|it| sets_it(&it.vary))
        };
        let means = own.attributes.iter().filter(|it| !is_overridden(&it.name));
        let means = means.map(|it| Vary::Mean {
            population: agent.population.clone(),
            attribute: it.name.clone(),
        });
        let parts = own.parts.iter().map(|it| Vary::Part {
            population: agent.population.clone(),
            part: it.population.clone(),
        });
        for vary in means.chain(parts) {
            let is_new =
                !all.contains(&vary) && experiment.factors.iter().all(|factor| factor.vary != vary);
            all.extend(is_new.then_some(vary));
        }
    }
    all.into_iter()
        .take(Experiment::MOST_NUMBERS)
        .map(|vary| free_number(project, symbols, experiment, vary))
        .collect()
}
