//! Gathers the problems that have one cause. The checker marks every place, and a reader is told of the cause once.

use std::collections::BTreeMap;

use crate::{NameKind, Problem, ProblemKind};

/// A file, and the position of a variant in it.
type Chart<'a> = (&'a str, Option<usize>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause<'a> {
    UnreadableFile(&'a str),
    /// A name that is unknown wherever it is used, with the rule that found that.
    UnknownName(&'a str, &'a str),
    UnknownId(Chart<'a>, &'a str),
    /// Calls that have not kept up with their function, by the problem's own words.
    WrongCount(&'a str),
    /// The parts of a chart that no path leads to.
    CutOff(Chart<'a>),
}

fn chart_of(problem: &Problem) -> Chart<'_> {
    (&problem.place.file, problem.place.index_in("variants"))
}

fn cause_of(problem: &Problem) -> Option<Cause<'_>> {
    Some(match (&problem.kind, problem.rule) {
        (ProblemKind::InUnreadableFile(path), _) => Cause::UnreadableFile(path),
        (_, "unreadable-file") => Cause::UnreadableFile(&problem.place.file),
        (ProblemKind::UnknownName(id), _) if id.of == NameKind::Element => {
            Cause::UnknownId(chart_of(problem), &id.name)
        }
        (ProblemKind::UnknownName(unknown), rule) => Cause::UnknownName(rule, &unknown.name),
        (_, "wrong-count") => Cause::WrongCount(&problem.cause),
        (_, "unreachable") => Cause::CutOff(chart_of(problem)),
        _ => return None,
    })
}

/// The problems in groups that have one cause each, in the order of their first members. Each group begins with the problem that states the cause.
pub fn by_cause<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Vec<Vec<&'a Problem>> {
    let problems: Vec<_> = problems.into_iter().map(|it| (it, cause_of(it))).collect();
    // A connector to an id that does not exist cuts off whatever it was to lead to.
    let broken_links: BTreeMap<Cause, Cause> = (problems.iter().rev())
        .filter_map(|(_, cause)| match (*cause)? {
            cause @ Cause::UnknownId(chart, _) => Some((Cause::CutOff(chart), cause)),
            _ => None,
        })
        .collect();
    let (mut groups, mut positions) = (Vec::<Vec<&Problem>>::new(), BTreeMap::new());
    for (problem, cause) in problems {
        let cause = cause.map(|cause| *broken_links.get(&cause).unwrap_or(&cause));
        let position =
            cause.map_or(groups.len(), |it| *positions.entry(it).or_insert(groups.len()));
        match groups.get_mut(position) {
            Some(group) => group.push(problem),
            None => groups.push(vec![problem]),
        }
    }
    for group in &mut groups {
        group.sort_by_key(|problem| (problem.rule != "unreadable-file", problem.severity));
    }
    groups
}
