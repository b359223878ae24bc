//! Reads a target as an expert says it, as in `about 30% should surrender`.

use sandtable_compiler::{Scope, Symbols, Type};
use sandtable_model::experiment::{Across, Aim, Experiment, Measure, MeasureTiming, Target};
use sandtable_model::expression::quote_text;
use sandtable_model::{Behavior, Project, Roster, Scenario};

/// What agents in the sandbox are often said to do, and how that is measured. The first wording names the measure.
const DEEDS: [(&[&str], &str); 4] = [
    (&["surrender", "give up", "gave up", "raise hands"], "HasGivenUp(Me())"),
    (&["survive", "alive"], "Health() > 0"),
    (&["fall", "die", "dead", "killed", "casualties"], "Health() == 0"),
    (&["fire", "shoot"], "RoundsFired() > 0"),
];

/// Words that add nothing to a statement's meaning.
const FILLERS: [&str; 25] = [
    "about",
    "around",
    "roughly",
    "some",
    "between",
    "of",
    "the",
    "them",
    "their",
    "all",
    "agents",
    "people",
    "men",
    "should",
    "will",
    "must",
    "would",
    "is",
    "are",
    "be",
    "get",
    "with",
    "in",
    "for",
    "on average",
];

/// Reads an aim as [`Aim`] prints it. A number may be a percentage, and may have a decimal comma.
pub fn read_aim(text: &str) -> Result<Aim, String> {
    let number = |text: &str| {
        Roster::number(text.trim()).ok_or_else(|| {
            format!("`{}` is not a number. Write one such as 0.3 or 30%.", text.trim())
        })
    };
    refuse_thousands(text)?;
    if !text.contains(':') {
        return match figure_in(&words_of(text)) {
            Some((aim, rest)) if rest.is_empty() => Ok(aim),
            _ => number(text).map(Aim::Value),
        };
    }
    let items = text.split(';').filter(|item| !item.trim().is_empty()).map(|item| {
        let (key, value) = item
            .rsplit_once(':')
            .ok_or("Put a colon before each value, as in `fires: 70%; hides: 30%`.")?;
        Ok((key.trim().to_owned(), number(value)?))
    });
    let items: Vec<(String, f64)> = items.collect::<Result<_, String>>()?;
    let points = items
        .iter()
        .map(|(key, value)| Some((Roster::number(key.strip_suffix('s')?.trim())?, *value)));
    Ok(points
        .collect::<Option<_>>()
        .map_or_else(|| Aim::Shares(items.into_iter().collect()), Aim::Curve))
}

/// What a tolerance in percent comes to: points for a share, and else that part of the figure.
pub(super) fn percent_of(aim: &Aim, part: f64) -> f64 {
    let size = match aim {
        Aim::Value(value) => value.abs(),
        Aim::Range(low, high) => low.abs().max(high.abs()),
        Aim::Curve(points) => points.iter().map(|(_, value)| value.abs()).fold(0.0, f64::max),
        Aim::Shares(_) => 0.0,
    };
    sandtable_model::trimmed(part * size.max(1.0), 9).parse().unwrap_or(part)
}

fn refuse_thousands(text: &str) -> Result<(), String> {
    let mut figures = text.split(|it: char| !it.is_ascii_digit() && it != ',');
    figures.find(|it| Roster::may_have_thousands(it.trim_end_matches(','), ',')).map_or(
        Ok(()),
        |figure| {
            Err(format!("`{figure}` can be read in two ways. Leave the comma out, or use a point."))
        },
    )
}

/// The words in lower case. A percent sign stays with its number, and a dash between two numbers becomes `to`.
fn words_of(text: &str) -> Vec<String> {
    let text =
        text.to_lowercase().replace(" percent", "%").replace(" per cent", "%").replace(" %", "%");
    let text = text
        .replace("+/-", "±")
        .replace("+-", "±")
        .replace('±', " ± ")
        .replace('–', "-")
        .replace(" - ", " to ");
    let mut words = Vec::new();
    for word in text
        .split_whitespace()
        .map(|word| word.trim_end_matches(['.', ',', '!', ':', ')']).trim_start_matches(['~', '(']))
    {
        match word
            .split_once('-')
            .filter(|(a, b)| Roster::number(a).is_some() && Roster::number(b).is_some())
        {
            Some((low, high)) => words.extend([low, "to", high].map(str::to_owned)),
            None => words.extend((!word.is_empty()).then(|| word.to_owned())),
        }
    }
    words
}

/// The first value or range among some words, and the other words.
fn figure_in(words: &[String]) -> Option<(Aim, Vec<String>)> {
    let start = words.iter().position(|word| Roster::number(word).is_some())?;
    let first = Roster::number(&words[start])?;
    let (aim, length) = match &words[start..] {
        [low, link, high, ..]
            if ["to", "and"].contains(&link.as_str()) && Roster::number(high).is_some() =>
        {
            let low = if high.ends_with('%') {
                Roster::number(&format!("{}%", low.trim_end_matches('%')))?
            } else {
                first
            };
            (Aim::Range(low, Roster::number(high)?), 3)
        }
        _ => (Aim::Value(first), 1),
    };
    Some((aim, [&words[..start], &words[start + length..]].concat()))
}

/// A word without the ending that tells `surrender` from `surrenders` and `surrendered`.
fn stem(word: &str) -> &str {
    let stems = ["ing", "ed", "es", "s", "e"].iter().filter_map(|ending| word.strip_suffix(ending));
    stems.into_iter().find(|stem| stem.len() >= 2).unwrap_or(word)
}

fn stems_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(if letter.is_alphanumeric() { letter } else { ' ' }.to_lowercase());
    }
    spaced.split_whitespace().map(|word| stem(word).to_owned()).collect()
}

/// The words of a statement that are no numbers.
struct Words(Vec<String>);

impl Words {
    /// Takes out the longest of some names whose words it has in a row, and gives what goes with that name.
    fn take<'a, T>(&mut self, names: impl Iterator<Item = (&'a str, T)>) -> Option<T> {
        let found = names.filter_map(|(name, item)| {
            let stems = Some(stems_of(name)).filter(|stems| !stems.is_empty())?;
            let start = self.0.windows(stems.len()).position(|words| words == stems)?;
            Some((start..start + stems.len(), item))
        });
        let (place, item) = found.min_by_key(|(place, _)| std::cmp::Reverse(place.len()))?;
        self.0.drain(place);
        Some(item)
    }

    fn has(&mut self, names: &[&str]) -> bool {
        self.take(names.iter().map(|name| (*name, ()))).is_some()
    }
}

/// The experiment with the target that a statement gives, and with a new measure if it needs one.
pub fn read_statement(
    project: &Project,
    symbols: &Symbols,
    experiment: &Experiment,
    text: &str,
) -> Result<Experiment, String> {
    refuse_thousands(text)?;
    let mut all = words_of(text);
    let tolerance = all
        .iter()
        .position(|word| word == "±")
        .map(|at| all.drain(at..all.len().min(at + 2)).next_back().unwrap_or_default());
    let (mut aim, rest) = figure_in(&all).ok_or("Say how many, as in `30% surrender`.")?;
    let is_a_share = all.iter().any(|word| word.ends_with('%'));
    let tolerance = tolerance.map(|it| {
        if is_a_share && Roster::number(&it) >= Some(1.0) { format!("{it}%") } else { it }
    });
    let tolerance = tolerance.map(|it| {
        let number = Roster::number(&it).ok_or("Put a number after ±, as in `30% ± 3% surrender`.");
        number.map(|number| if it.ends_with('%') { percent_of(&aim, number) } else { number })
    });
    let tolerance = tolerance.transpose()?;
    let mut words = Words(stems_of(&rest.join(" ")));
    let is_the_most = words.has(&[
        "at most",
        "no more than",
        "not more than",
        "less than",
        "fewer than",
        "under",
        "up to",
    ]);
    match (&aim, is_the_most, words.has(&["at least", "more than", "over"])) {
        (Aim::Value(value), true, _) => aim = Aim::Range(0.0, *value),
        (Aim::Value(value), _, true) if is_a_share => aim = Aim::Range(*value, 1.0),
        (_, _, true) => return Err("Give both ends, as in `3 to 10`.".to_owned()),
        _ => {}
    }
    let mut edited = experiment.clone();
    let mut at = std::collections::BTreeMap::new();
    for factor in &experiment.factors {
        let names: Vec<String> =
            (0..factor.levels.len()).map(|level| factor.level_name(level)).collect();
        at.extend(
            words
                .take(names.iter().map(|name| (name.as_str(), name.clone())))
                .map(|level| (factor.name.clone(), level)),
        );
    }
    let (measure, outcome) = measure_for(project, symbols, &mut edited, &mut words, is_a_share)?;
    // A word such as "not" or "within 10 s" would change the meaning, so none is passed over.
    while words.has(&FILLERS) {}
    if let Some(word) = words.0.first() {
        let word = rest.iter().find(|it| stems_of(it).contains(word)).unwrap_or(word);
        return Err(format!(
            "`{word}` is not understood here. Leave it out, or add a measure in the inspector and use its name."
        ));
    }
    let aim = match (aim, outcome) {
        (Aim::Value(share), Some(outcome)) => Aim::Shares([(outcome, share)].into()),
        (_, Some(outcome)) => {
            return Err(format!("Give `{outcome}` one share, as in `30% ± 10% {outcome}`."));
        }
        (aim, None) => aim,
    };
    let usual = Target::new(aim, is_a_share);
    let new = Target { at, tolerance: tolerance.unwrap_or(usual.tolerance), ..usual };
    let targets = &mut edited.measures[measure].targets;
    match (targets.iter_mut().find(|old| old.at == new.at), new) {
        (Some(Target { aim: Aim::Shares(old), .. }), Target { aim: Aim::Shares(new), .. })
            if old.values().sum::<f64>() <= 1.0 =>
        {
            old.extend(new)
        }
        (Some(old), new) => {
            // One that is far from the usual was meant for a figure of another size.
            let kept = Some(old.tolerance)
                .filter(|it| tolerance.is_none() && (0.1..=4.0).contains(&(it / new.tolerance)));
            (old.aim, old.tolerance) = (new.aim, kept.unwrap_or(new.tolerance));
        }
        (None, new) => targets.push(new),
    }
    Ok(edited)
}

/// The position of the measure that some words speak of, and its outcome if they name one. It adds a measure that is lacking.
fn measure_for(
    project: &Project,
    symbols: &Symbols,
    experiment: &mut Experiment,
    words: &mut Words,
    is_a_share: bool,
) -> Result<(usize, Option<String>), String> {
    let scenario = experiment
        .scenarios()
        .first()
        .and_then(|name| project.named::<Scenario>(name))
        .map(|(_, it)| it);
    let scenario = scenario.ok_or("Choose the experiment's scenario first.")?;
    let said_who = words.take(scenario.addressees().into_iter().map(|who| (who, who.to_owned())));
    let mut names = Vec::new();
    for (index, measure) in experiment.measures.iter().enumerate() {
        match &measure.take {
            MeasureTiming::FirstOf { outcomes, otherwise } => {
                let outcomes = outcomes.iter().map(|it| &it.name).chain([otherwise]);
                names.extend(outcomes.map(|name| (name.as_str(), (index, Some(name.clone())))))
            }
            _ => names.push((measure.name.as_str(), (index, None))),
        }
    }
    let named = words.take(names.into_iter());
    let is_yes_or_no =
        |value: &str| Scope::global(symbols).quantity(value).is_ok_and(|it| it.ty == Type::Bool);
    let across = if is_a_share { Across::Mean } else { Across::Sum };
    let mut wanted = match &named {
        Some((index, outcome)) => {
            let own = experiment.measures[*index].clone();
            if is_a_share
                && Scope::global(symbols).quantity(&own.value).is_ok_and(|it| it.ty == Type::Int)
            {
                return Err(format!(
                    "`{}` is not a share. Give a number with no percent sign.",
                    own.name
                ));
            }
            match is_a_share
                && outcome.is_none()
                && own.across == Across::Sum
                && is_yes_or_no(&own.value)
            {
                true => Measure { across, ..own },
                false => own,
            }
        }
        None => {
            let deeds = DEEDS.iter().filter(|(_, value)| is_yes_or_no(value));
            let deeds = deeds.flat_map(|(names, value)| {
                names.iter().map(|name| (*name, (names[0].to_owned(), (*value).to_owned())))
            });
            let behaviors = project.all::<Behavior>().map(|(_, it)| {
                (
                    it.name.as_str(),
                    (it.name.clone(), format!("Starts({}) > 0", quote_text(&it.name))),
                )
            });
            let (name, value) = words.take(deeds.chain(behaviors)).ok_or(
                "Name one of this project's measures, outcomes or behaviors after the figure.",
            )?;
            let alike = experiment
                .measures
                .iter()
                .find(|it| it.value == value)
                .or(experiment.measures.first());
            let who = alike
                .map(|it| it.who.clone())
                .or_else(|| usual_subject(scenario))
                .ok_or("The scenario has no agents.")?;
            Measure { name, who, value, across, ..Measure::default() }
        }
    };
    wanted.who = said_who.unwrap_or(wanted.who);
    let is_the_same = |it: &Measure| {
        (&it.who, &it.value, &it.take, it.across)
            == (&wanted.who, &wanted.value, &wanted.take, wanted.across)
    };
    let own = named
        .as_ref()
        .map(|(index, _)| *index)
        .filter(|index| is_the_same(&experiment.measures[*index]));
    let index =
        own.or_else(|| experiment.measures.iter().position(is_the_same)).unwrap_or_else(|| {
            let is_free = |name: &String| {
                experiment
                    .measures
                    .iter()
                    .map(|it| &it.name)
                    .chain(experiment.factors.iter().map(|it| &it.name))
                    .all(|it| it != name)
            };
            let name = [wanted.name.clone()]
                .into_iter()
                .chain((2..).map(|nth| format!("{} {nth}", wanted.name)))
                .find(is_free)
                .unwrap_or_default();
            experiment.measures.push(Measure { name, targets: Vec::new(), ..wanted.clone() });
            experiment.measures.len() - 1
        });
    Ok((index, named.and_then(|(_, outcome)| outcome)))
}

/// Whom a statement is about if it names nobody: the side of the first agent who is drawn from a population.
fn usual_subject(scenario: &Scenario) -> Option<String> {
    let agent =
        scenario.agents.iter().find(|it| !it.population.is_empty()).or(scenario.agents.first())?;
    Some(if agent.side.is_empty() { &agent.name } else { &agent.side }.clone())
}
