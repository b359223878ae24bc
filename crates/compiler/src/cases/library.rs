//! A project's cues, goals, cases and sets, with their names resolved and checked.

use std::collections::BTreeSet;
use std::fmt;

use sandtable_model::cases::{Case, CaseSet, Casebook, Cue, Goal, Pattern, WILDCARD};
use sandtable_model::{Place, Problem, Project, Remedy, did_you_mean};

use super::{NO_CASES, SETS, SNAP};
use crate::repeats::duplicate;

const USUAL_PERIOD_S: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub struct Library {
    /// The file that is blamed for what belongs to no one case. A project without cases has none.
    pub(super) home: Option<Place>,
    pub period_s: f64,
    pub cues: Vec<(Place, Cue)>,
    pub goals: Vec<KnownGoal>,
    /// The cases, by size and then by name. Of two with the same [rank](super::ranking::rank), the earlier wins.
    pub cases: Vec<KnownCase>,
    pub sets: Vec<CaseSet>,
}

#[derive(Clone, Debug)]
pub struct KnownGoal {
    pub place: Place,
    pub goal: Goal,
    pub never: Vec<Fit>,
}

#[derive(Clone, Debug)]
pub struct KnownCase {
    pub place: Place,
    pub case: Case,
    pub needs: Vec<Fit>,
    pub hints: Vec<Fit>,
    /// For each step, each post-condition with whether it is negated.
    pub expected: Vec<Vec<(Fit, bool)>>,
    /// Each name that the steps know, with its type, and the pattern that it is from.
    pub subjects: Vec<(String, String, Fit)>,
    /// False while it has no needs, or a pattern of it is wrong.
    pub can_match: bool,
}

/// A pattern, in its cue's terms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    pub cue: String,
    /// For each of the cue's arguments, the value that is asked for, if any is.
    pub values: Vec<Option<String>>,
}

/// Where a pattern stands, which decides what it may have.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Constraint,
    Precondition,
    Postcondition,
}

impl Fit {
    /// Each value that it asks for, with the position of its argument.
    pub fn asked(&self) -> impl Iterator<Item = (usize, &str)> {
        self.values.iter().enumerate().filter_map(|(at, value)| Some((at, value.as_deref()?)))
    }

    /// What it scores when the evidence confirms all of it.
    pub fn size(&self) -> usize {
        1 + self.asked().count()
    }

    /// Whether nothing in one contradicts the other.
    fn agrees_with(&self, other: &Self) -> bool {
        let agree =
            |(a, b): (&Option<String>, &Option<String>)| a.is_none() || b.is_none() || a == b;
        self.cue == other.cue && self.values.iter().zip(&other.values).all(agree)
    }

    /// The global that says whether it was observed in the last look round.
    pub(super) fn flag(&self) -> String {
        format!("{SNAP}.observes {}", self.to_string().replace('`', "'"))
    }
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let values = self.values.iter().flatten().cloned().collect();
        Pattern { cue: self.cue.clone(), values, ..Pattern::default() }.fmt(f)
    }
}

impl KnownCase {
    /// Its needs, and then its hints.
    pub fn patterns(&self) -> impl Iterator<Item = &Fit> {
        self.needs.iter().chain(&self.hints)
    }

    /// How much it asks of the evidence.
    pub fn size(&self) -> usize {
        self.patterns().map(Fit::size).sum()
    }
}

fn listed<'a, T>(
    project: &'a Project,
    list: &'static str,
    items: fn(&Casebook) -> &Vec<T>,
) -> impl Iterator<Item = (Place, &'a T)>
where
    T: 'a,
{
    project.all::<Casebook>().flat_map(move |(path, book)| {
        items(book)
            .iter()
            .enumerate()
            .map(move |(index, it)| (Place::file(path).item(list, index), it))
    })
}

impl Library {
    pub(crate) fn of(project: &Project, problems: &mut Vec<Problem>) -> Self {
        let books = project.all::<Casebook>().map(|(path, _)| path);
        let first = books.chain(project.all::<Case>().map(|(path, _)| path)).next();
        let Some(first) = first else { return Self::default() };
        let mut library = Self {
            home: Some(Place::file(first)),
            period_s: period(project, problems),
            ..Self::default()
        };
        let mut taken = BTreeSet::from([
            ("set", NO_CASES.to_owned()),
            ("set", SETS.to_owned()),
            ("case", SNAP.to_owned()),
        ]);
        taken.extend(
            project.all::<sandtable_model::Behavior>().map(|it| ("case", it.1.name.clone())),
        );
        let mut is_new = |kind, name: &str, place: &Place, problems: &mut Vec<Problem>| {
            let is_new = taken.insert((kind, name.to_owned()));
            problems.extend((!is_new).then(|| duplicate(name, place.field("name"))));
            is_new
        };
        for (place, cue) in listed(project, "cues", |it| &it.cues) {
            if is_new("cue", &cue.name, &place, problems) {
                check_values(cue, &place, problems);
                library.cues.push((place, cue.clone()));
            }
        }
        for (place, goal) in listed(project, "goals", |it| &it.goals) {
            if is_new("goal", &goal.name, &place, problems) {
                let never =
                    library.resolve_all(&goal.never, &place, "never", Use::Constraint, problems);
                let never = never.into_iter().map(|it| it.0).collect();
                library.goals.push(KnownGoal { place, goal: goal.clone(), never });
            }
        }
        for (path, case) in project.all::<Case>() {
            if is_new("case", &case.name, &Place::file(path), problems) {
                let known = library.know(case, Place::file(path), problems);
                library.cases.push(known);
            }
        }
        library.cases.sort_by_cached_key(|it| (it.size(), it.case.name.clone()));
        library.sets.push(CaseSet { name: NO_CASES.to_owned(), cases: Vec::new() });
        for (place, set) in listed(project, "sets", |it| &it.sets) {
            if is_new("set", &set.name, &place, problems) {
                library.check_members(set, &place, problems);
                library.sets.push(set.clone());
            }
        }
        library
    }

    pub fn cue(&self, name: &str) -> Option<&Cue> {
        self.cues.iter().map(|it| &it.1).find(|it| it.name == name)
    }

    pub fn case(&self, name: &str) -> Option<&KnownCase> {
        self.cases.iter().find(|it| it.case.name == name)
    }

    /// Whether an agent with this descriptor of `Cases` holds a case.
    pub fn holds(&self, set: &str, case: &str) -> bool {
        self.sets
            .iter()
            .find(|it| it.name == set)
            .is_none_or(|it| it.cases.iter().any(|it| it == case))
    }

    /// The patterns of all post-conditions, each once.
    pub(super) fn expected(&self) -> BTreeSet<&Fit> {
        self.cases.iter().flat_map(|it| it.expected.iter().flatten()).map(|it| &it.0).collect()
    }

    fn check_members(&self, set: &CaseSet, place: &Place, problems: &mut Vec<Problem>) {
        for (index, name) in set.cases.iter().enumerate().filter(|it| self.case(it.1).is_none()) {
            let names = self.cases.iter().map(|it| it.case.name.as_str());
            let remedy = did_you_mean(name, names, "Take it out of the set.");
            let cause = format!("there is no case `{name}`");
            let place = place.item("cases", index);
            problems.push(Problem::error("unknown-name", place, cause, remedy));
        }
    }

    fn know(&self, case: &Case, place: Place, problems: &mut Vec<Problem>) -> KnownCase {
        let before = problems.len();
        let needs = self.resolve_all(&case.needs, &place, "needs", Use::Precondition, problems);
        let hints = self.resolve_all(&case.hints, &place, "hints", Use::Precondition, problems);
        let mut subjects: Vec<(String, String, Fit)> = Vec::new();
        for (fit, pattern, place) in
            needs.iter().chain(&hints).filter(|it| !it.1.subject.is_empty())
        {
            match self.cue(&fit.cue).and_then(|it| it.about.as_ref()) {
                _ if subjects.iter().any(|it| it.0 == pattern.subject) => {
                    let cause = format!("two cues give the name `{}`", pattern.subject);
                    let remedy = "Choose another for one of them.";
                    problems.push(Problem::error("case", place.clone(), cause, remedy));
                }
                Some(about) => {
                    subjects.push((pattern.subject.clone(), about.type_name.clone(), fit.clone()))
                }
                None => {
                    let cause = format!("`{}` is not about anything", fit.cue);
                    let remedy = "Say in the cue what it is about, or take the name away.";
                    problems.push(Problem::error("case", place.clone(), cause, remedy));
                }
            }
        }
        let of_step = |(index, step): (usize, &sandtable_model::cases::CaseStep)| {
            let all = self.resolve_all(
                &step.expect,
                &place.item("steps", index),
                "expect",
                Use::Postcondition,
                problems,
            );
            all.into_iter().map(|(fit, pattern, _)| (fit, pattern.is_negated)).collect()
        };
        let expected = case.steps.iter().enumerate().map(of_step).collect();
        let can_match = problems.len() == before && !needs.is_empty();
        if case.needs.is_empty() {
            let cause = format!("`{}` needs no cue, so it is never retrieved", case.name);
            let remedy = "Add the cue by which its threat is known.";
            problems.push(Problem::warning("case", place.field("name"), cause, remedy));
        }
        if can_match && case.steps.is_empty() {
            let cause =
                format!("`{}` has no step, so an agent does nothing while it matches", case.name);
            problems.push(Problem::warning("case", place.field("name"), cause, "Add a step."));
        }
        for (fit, _, place) in needs.iter().chain(&hints) {
            if !self.goals.iter().flat_map(|it| &it.never).any(|it| it.agrees_with(fit)) {
                let cause =
                    format!("`{fit}` breaks no goal's constraint, so it never becomes evidence");
                let remedy = "Add it to what a goal never allows.";
                problems.push(Problem::warning("case", place.clone(), cause, remedy));
            }
        }
        let [needs, hints] = [needs, hints].map(|all| all.into_iter().map(|it| it.0).collect());
        KnownCase { place, case: case.clone(), needs, hints, expected, subjects, can_match }
    }

    /// Resolves patterns. Those that are wrong are reported and left out.
    fn resolve_all(
        &self,
        texts: &[String],
        owner: &Place,
        list: &'static str,
        used_as: Use,
        problems: &mut Vec<Problem>,
    ) -> Vec<(Fit, Pattern, Place)> {
        let resolve = |(index, text): (usize, &String)| {
            let place = owner.item(list, index);
            let report = |(cause, remedy)| {
                problems.push(Problem::error("case", place.clone(), cause, remedy))
            };
            let (fit, pattern) = self.resolve(text, used_as).map_err(report).ok()?;
            Some((fit, pattern, place))
        };
        texts.iter().enumerate().filter_map(resolve).collect()
    }

    fn resolve(&self, text: &str, used_as: Use) -> Result<(Fit, Pattern), (String, Remedy)> {
        let refusal = |cause: &str, remedy: &str| (cause.to_owned(), Remedy::from(remedy));
        let pattern = Pattern::parse(text).ok_or_else(|| {
            refusal(
                "this is no pattern",
                "Write a cue with any of its values, as in `Bot(Militant)`.",
            )
        })?;
        if pattern.is_negated && used_as != Use::Postcondition {
            return Err(refusal("only what a step expects can be negated", "Take the `!` away."));
        }
        if !pattern.subject.is_empty() && used_as != Use::Precondition {
            return Err(refusal(
                "only a case's own cues can give a name",
                "Take the name and the `=` away.",
            ));
        }
        let cue = self.cue(&pattern.cue).ok_or_else(|| {
            let names = self.cues.iter().map(|it| it.1.name.as_str());
            (
                format!("there is no cue `{}`", pattern.cue),
                did_you_mean(&pattern.cue, names, "Add it to the cues."),
            )
        })?;
        let mut values = vec![None; cue.arguments.len()];
        for value in &pattern.values {
            let argument = cue.argument_with(value).ok_or_else(|| {
                let names =
                    cue.arguments.iter().flat_map(|it| &it.values).map(|it| it.name.as_str());
                (
                    format!("`{}` has no value `{value}`", cue.name),
                    did_you_mean(value, names, "Add it to one of the cue's arguments."),
                )
            })?;
            if let Some(other) = values[argument].replace(value.clone()) {
                let cause = format!(
                    "`{}` cannot be both `{other}` and `{value}`",
                    cue.arguments[argument].name
                );
                return Err(refusal(&cause, "Keep one of the two."));
            }
        }
        Ok((Fit { cue: cue.name.clone(), values }, pattern))
    }
}

fn period(project: &Project, problems: &mut Vec<Problem>) -> f64 {
    let mut given = project.all::<Casebook>().filter_map(|(path, it)| Some((path, it.period?)));
    let first = given.next();
    if let Some((first_path, first_s)) = first {
        problems.extend(given.filter(|(_, period_s)| *period_s != first_s).map(|(path, _)| {
            let cause = format!("this period is ignored, as {first_path} gives one too");
            let place = Place::file(path).field("period");
            Problem::warning("setting", place, cause, "Delete one of the two.")
        }));
    }
    match first {
        Some((_, period_s)) if (0.0..=60.0).contains(&period_s) => period_s,
        Some((path, _)) => {
            let place = Place::file(path).field("period");
            let cause = "the period must be from 0 to 60 seconds";
            let remedy = format!("Correct it, or leave it out for {USUAL_PERIOD_S}.");
            problems.push(Problem::error("setting", place, cause, remedy));
            USUAL_PERIOD_S
        }
        None => USUAL_PERIOD_S,
    }
}

/// Patterns know a value by its name alone.
fn check_values(cue: &Cue, place: &Place, problems: &mut Vec<Problem>) {
    let mut seen = BTreeSet::from([WILDCARD]);
    for (index, argument) in cue.arguments.iter().enumerate() {
        let place = place.item("arguments", index);
        for (index, level) in argument.values.iter().enumerate() {
            if !seen.insert(&level.name) {
                let cause =
                    format!("`{}` already means something else in `{}`", level.name, cue.name);
                let place = place.item("values", index).field("name");
                problems.push(Problem::error("case", place, cause, "Choose another name."));
            } else if argument.values[..index].iter().any(|it| it.condition.trim().is_empty()) {
                let cause = format!(
                    "`{}` is never observed, as a value before it always holds",
                    level.name
                );
                let remedy = "Put the one without a condition last.";
                let place = place.item("values", index).field("name");
                problems.push(Problem::warning("case", place, cause, remedy));
            }
        }
    }
}
