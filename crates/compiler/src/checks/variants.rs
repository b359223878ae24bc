//! Variants that repeat another's descriptors, and descriptors that no variant is for.

use std::collections::BTreeSet;

use sandtable_model::{Problem, ProblemKind, Remedy};
use sandtable_runtime::code::Variant;

use super::flow::FlowGraph;

/// The combinations of descriptors multiply, so the search for gaps has a budget.
const MOST_COMBINATIONS: u32 = 10_000;
const MOST_GAPS_NAMED: usize = 2;
const MOST_DESCRIPTORS_NAMED: usize = 3;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (index, behavior) in (0..).zip(&flow.code.behaviors) {
        let mut seen = BTreeSet::new();
        for variant in behavior.variants.iter().map(|index| *index as usize) {
            if !seen.insert(&flow.code.variants[variant].when) {
                let cause = format!(
                    "`{}` is drawn twice, so this one is never chosen",
                    flow.code.variant_name(&flow.code.variants[variant])
                );
                let place = flow.places.variant(variant as u32).field("when");
                let remedy = "Give it other descriptors, or delete it.";
                problems.push(Problem::warning("duplicate-variant", place, cause, remedy));
            }
        }
        let mut search =
            GapSearch { flow, budget: MOST_COMBINATIONS, chosen: Vec::new(), gaps: Vec::new() };
        search.explore(&flow.variants(index).collect::<Vec<_>>(), 0);
        if !search.gaps.is_empty() {
            let more = if search.gaps.len() > MOST_GAPS_NAMED { "; and others" } else { "" };
            search.gaps.truncate(MOST_GAPS_NAMED);
            let cause =
                format!("`{}` has no variant for {}{more}", behavior.name, search.gaps.join("; "));
            let remedy = "Add one, or a variant with no descriptors, which fits every agent. A call that meets the gap fails.";
            let place = flow.places.behavior(index).field("name");
            let remedy = Remedy::new(ProblemKind::MissingVariant, remedy);
            problems.push(Problem::warning("missing-variant", place, cause, remedy));
        }
    }
    problems
}

struct GapSearch<'a> {
    flow: &'a FlowGraph<'a>,
    budget: u32,
    chosen: Vec<(u32, u32)>,
    gaps: Vec<String>,
}

impl GapSearch<'_> {
    /// Tries each descriptor of the next category that any of the remaining candidates cares about.
    fn explore(&mut self, candidates: &[&Variant], from_category: u32) {
        if self.budget == 0 || self.gaps.len() > MOST_GAPS_NAMED {
            return;
        }
        self.budget -= 1;
        if candidates.is_empty() {
            return self.gaps.push(self.describe());
        }
        let next_care = |variant: &&Variant| {
            variant.when.iter().map(|(of, _)| *of).find(|of| *of >= from_category)
        };
        // A candidate that cares about nothing more fits whatever follows.
        let Some(Some(index)) = candidates.iter().map(next_care).min() else { return };
        let code = self.flow.code;
        let category = &code.categories[index as usize];
        for descriptor in code.descriptors_to_cover(index) {
            let fits = |variant: &&Variant| {
                variant
                    .when
                    .iter()
                    .all(|(of, it)| *of != index || category.is_under(descriptor, *it))
            };
            self.chosen.push((index, descriptor));
            self.explore(&candidates.iter().copied().filter(fits).collect::<Vec<_>>(), index + 1);
            self.chosen.pop();
        }
    }

    fn describe(&self) -> String {
        let (roots, specific): (Vec<_>, Vec<_>) =
            self.chosen.iter().partition(|(_, descriptor)| *descriptor == 0);
        let names = |choices: Vec<&(u32, u32)>, joint: &str| {
            let mut names: Vec<&str> = choices
                .iter()
                .take(MOST_DESCRIPTORS_NAMED)
                .map(|it| self.flow.code.descriptor_name(**it))
                .collect();
            names.extend((choices.len() > MOST_DESCRIPTORS_NAMED).then_some("others"));
            names.join(joint)
        };
        match (names(specific, " and "), names(roots, " or ")) {
            (specific, roots) if specific.is_empty() && roots.is_empty() => "any agent".to_owned(),
            (specific, roots) if roots.is_empty() => format!("an agent that is {specific}"),
            (specific, roots) if specific.is_empty() => {
                format!("an agent of no particular {roots}")
            }
            (specific, roots) => {
                format!("an agent that is {specific} and of no particular {roots}")
            }
        }
    }
}
