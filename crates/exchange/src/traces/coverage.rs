//! Says what an export's traces hold, and what they miss.

use std::collections::BTreeSet;

use sandtable_model::{counted, limits};

use super::parts::{Part, Parts};
use super::search::{MOST_TURNS, Search};

pub(super) const PATH: &str = "coverage.txt";
/// How many parts of each kind the summary names.
const MOST_NAMED: usize = 3;

/// The names of some nodes and connectors.
#[derive(Default)]
struct Named {
    nodes: Vec<String>,
    connectors: Vec<String>,
}

pub struct Coverage {
    held: Named,
    /// What a scenario or a test reaches, and no trace holds.
    missed: Named,
    unreached: Named,
    runs_left_early: usize,
    /// How many scenarios have errors.
    unplayable: usize,
}

impl Named {
    fn of(parts: &Parts, some: impl Iterator<Item = Part>) -> Self {
        let mut named = Self::default();
        for part in some {
            let list = if parts.is_node(part) { &mut named.nodes } else { &mut named.connectors };
            list.push(parts.name(part));
        }
        named
    }

    fn all(&self) -> impl Iterator<Item = &String> {
        self.nodes.iter().chain(&self.connectors)
    }

    fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    fn count(&self) -> String {
        let (nodes, connectors) = (self.nodes.len(), self.connectors.len());
        format!("{} and {}", counted(nodes, "node"), counted(connectors, "connector"))
    }

    /// The first few names, each on a line of its own.
    fn first_lines(&self) -> String {
        let lines: String = self.all().take(MOST_NAMED).map(|name| format!("\n  {name}")).collect();
        match self.all().count().saturating_sub(MOST_NAMED) {
            0 => lines,
            more => format!("{lines}\n  and {more} more, which {PATH} lists"),
        }
    }
}

impl Coverage {
    pub(super) fn of(
        parts: &Parts,
        held: &BTreeSet<Part>,
        search: &Search,
        unplayable: usize,
    ) -> Self {
        let missed: BTreeSet<Part> = search.reached().filter(|it| !held.contains(it)).collect();
        let is_unreached = |part: &Part| !held.contains(part) && !missed.contains(part);
        Self {
            held: Named::of(parts, held.iter().copied()),
            unreached: Named::of(
                parts,
                parts.all().filter(is_unreached).filter(|it| parts.is_drawn(*it)),
            ),
            missed: Named::of(parts, missed.into_iter()),
            runs_left_early: search.runs_left_early,
            unplayable,
        }
    }

    /// A few lines for whoever has made the export.
    pub fn summary(&self) -> String {
        self.told(Named::first_lines)
    }

    /// The summary with the name of every part.
    pub(super) fn listing(&self) -> String {
        self.told(|named| named.all().map(|name| format!("\n  {name}")).collect()) + "\n"
    }

    fn told(&self, list: fn(&Named) -> String) -> String {
        let (held, missed) = (self.held.count(), &self.missed);
        let mut lines = vec![match missed.is_empty() {
            true => {
                format!("The traces hold all that the scenarios and their tests reach: {held}.")
            }
            false => format!(
                "The traces hold {held}. The scenarios and their tests reach {} more, for which a larger --trace-mb makes room:{}",
                missed.count(),
                list(missed)
            ),
        }];
        if !self.unreached.is_empty() {
            let (count, names) = (self.unreached.count(), list(&self.unreached));
            lines.push(format!("No scenario or test reaches {count}:{names}"));
        }
        if self.runs_left_early > 0 {
            let (runs, turns) = (counted(self.runs_left_early, "run"), limits::grouped(MOST_TURNS));
            lines.push(format!("In {runs}, only the agents' first {turns} turns were searched."));
        }
        if self.unplayable > 0 {
            let scenarios = counted(self.unplayable, "scenario");
            lines.push(format!("There is no trace of {scenarios} with errors."));
        }
        lines.join("\n")
    }
}
