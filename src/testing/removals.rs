//! Takes each element of some charts away in turn, to find those that no test would miss.

use sandtable_lab::{Batch, Verdict};
use sandtable_model::{Behavior, Element, ElementKind, Place, Project, Variant};
use sandtable_project::{ChartEdit, ChartRef, Edit, Selection, Session};

use super::ListedTest;
use crate::worlds;

/// An element that can be taken away.
#[derive(Clone, Debug)]
pub struct Removal {
    pub chart: ChartRef,
    pub element: Element,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// The title of the first test that then fails.
    NoticedBy(String),
    /// The checker then finds an error.
    Refused,
    /// No run of a passing test has used it.
    Unreached,
    /// So many tests use it, and all pass without it.
    Unnoticed(usize),
}

impl Finding {
    pub fn is_noticed(&self) -> bool {
        matches!(self, Self::NoticedBy(_) | Self::Refused)
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::NoticedBy(test) => write!(f, "without it, this fails: {test}"),
            Self::Refused => f.write_str("without it, the chart has an error"),
            Self::Unreached => f.write_str("no test gets there"),
            Self::Unnoticed(1) => f.write_str("the one test that gets there passes without it"),
            Self::Unnoticed(tests) => write!(f, "all {tests} tests that get there pass without it"),
        }
    }
}

/// Whether taking an element away changes what its chart does.
fn does_something(element: &Element) -> bool {
    match &element.kind {
        ElementKind::Final(_) | ElementKind::Note(_) => false,
        ElementKind::Node(text) => {
            !["", "None()"].contains(&text.trim()) || !element.bindings.is_empty()
        }
        _ => true,
    }
}

impl Removal {
    /// Those of the behaviors that are wanted. A variant that follows another has only the elements in which it differs.
    pub fn all(project: &Project, is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        let mut all = Vec::new();
        for (path, behavior) in project.all::<Behavior>().filter(|(_, it)| is_wanted(&it.name)) {
            for (index, variant) in behavior.variants.iter().enumerate() {
                let base = variant.follows.and_then(|base| behavior.variants.get(base));
                let is_own = |element: &Element| {
                    base.is_none_or(|base| base.element(&element.id) != Some(element))
                };
                let (chart, place) = (
                    ChartRef { behavior: behavior.name.clone(), variant: index },
                    Place::file(path).item("variants", index),
                );
                let elements = place
                    .items("elements", &variant.elements)
                    .filter(|(_, it)| does_something(it) && is_own(it));
                all.extend(elements.map(|(place, element)| Self {
                    chart: chart.clone(),
                    element: element.clone(),
                    place,
                }));
            }
        }
        all
    }

    /// A node is left to do nothing, so that the chart goes on past it. A condition's way is shut.
    fn edit(&self) -> Edit {
        let id = self.element.id.clone();
        let edit = match self.element.is_node() {
            true => ChartEdit::SetElement(Element::new(id, ElementKind::Node(String::new()))),
            false => ChartEdit::Delete(Selection::element(id)),
        };
        Edit::Chart(self.chart.clone(), edit)
    }

    fn is_used_in(&self, behavior: &Behavior, verdict: &Verdict) -> bool {
        let id = &self.element.id;
        let is_used = |(index, variant): (usize, &Variant)| {
            let ways_in =
                variant.connectors.iter().filter(|it| it.to == *id).map(|it| it.id.as_str());
            let uses = verdict.visits.chart(&behavior.name, index).map(|it| &it.uses);
            uses.is_some_and(|uses| {
                ways_in.chain([id.as_str()]).any(|part| uses.get(part) > Some(&0))
            })
        };
        behavior.variants.iter().enumerate().any(is_used)
    }

    /// Runs the tests that use it without it, the quickest first, until one fails. Gives nothing if the batch is cancelled.
    pub fn try_out(&self, baseline: &Baseline, batch: &Batch) -> Option<Finding> {
        let Baseline { session, passed } = baseline;
        let (_, behavior) = session.project().behavior(&self.chart.behavior)?;
        let tests: Vec<_> =
            passed.iter().filter(|(_, verdict)| self.is_used_in(behavior, verdict)).collect();
        if tests.is_empty() {
            return Some(Finding::Unreached);
        }
        let mut edited = session.scratch_copy();
        if edited.apply(self.edit()).is_err()
            || edited.compiled().error_count() > session.compiled().error_count()
        {
            return Some(Finding::Refused);
        }
        for (listed, _) in &tests {
            if listed.fails_in(edited.project(), edited.compiled(), batch)? {
                return Some(Finding::NoticedBy(listed.title()));
            }
        }
        Some(Finding::Unnoticed(tests.len()))
    }
}

/// A project as it is, with the tests that it passes.
pub struct Baseline<'a> {
    session: Session,
    passed: Vec<(ListedTest<'a>, Verdict)>,
}

impl<'a> Baseline<'a> {
    /// A test that fails already can notice nothing, and is left out.
    pub fn new(
        project: &Project,
        verdicts: impl IntoIterator<Item = (ListedTest<'a>, Verdict)>,
    ) -> Self {
        let mut passed: Vec<_> =
            verdicts.into_iter().filter(|(_, verdict)| verdict.has_passed()).collect();
        passed.sort_by_key(|(_, verdict)| verdict.agent_ticks);
        Self { session: Session::new(project.clone(), worlds::rules), passed }
    }
}
