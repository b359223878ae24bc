//! Which behavior calls which, as a tree from the behaviors that scenarios start, and as a drawn graph.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use sandtable_chart::Chart;
use sandtable_model::{Behavior, Connector, Element, ElementKind, Scenario, Variant};
use sandtable_runtime::code::Origin;

use crate::Session;
use sandtable_model::expression::last_called_name;
use std::collections::BTreeSet;

/// A project's calls. A behavior is known by its position among `behaviors`.
#[derive(Default, PartialEq)]
pub struct Outline {
    /// The behaviors, in order of name.
    pub behaviors: Vec<Entry>,
    /// The tops of the trees: the behaviors that scenarios start, and then those that no scenario reaches.
    roots: Vec<usize>,
}

#[derive(PartialEq)]
pub struct Entry {
    pub name: String,
    pub help: String,
    pub colour: String,
    pub variants: usize,
    pub is_started: bool,
    pub is_reached: bool,
    /// What it calls or starts, in order of name.
    callees: Vec<usize>,
    /// The caller under which its own calls are listed. A root has none.
    home: Option<usize>,
}

/// Identifies a row by the names on the way to it, so that it outlives edits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RowId(u64);

/// One call in the tree.
#[derive(Clone, Copy)]
pub struct Row {
    pub id: RowId,
    pub behavior: usize,
    /// The position of its caller's row.
    pub parent: Option<usize>,
    pub depth: usize,
    pub fold: Fold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// The behavior calls no other.
    Leaf,
    Open,
    Shut,
    /// The behavior is among its own callers here, so the tree ends.
    Recursive,
}

/// The rows that are on show, from top to bottom.
#[derive(Default)]
pub struct Tree {
    pub rows: Vec<Row>,
    positions: HashMap<RowId, usize>,
}

impl RowId {
    fn child(self, name: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        (self, name).hash(&mut hasher);
        Self(hasher.finish())
    }
}

impl Session {
    /// The outline, which begins with what the scenario at this path starts.
    pub fn outline(&self, first_scenario: Option<&str>) -> Outline {
        let (calls, whole) = (self.compiled().calls(), self.compiled().whole(self.project()));
        let mut by_name: BTreeMap<&str, &Behavior> = BTreeMap::new();
        for (_, behavior) in whole.behaviors_by_precedence() {
            if Origin::of_name(&behavior.name).is_authored() {
                by_name.entry(&behavior.name).or_insert(behavior);
            }
        }
        let names: Vec<&str> = by_name.keys().copied().collect();
        let position = |name: &str| names.binary_search(&name).ok();
        let entry = |behavior: &Behavior| Entry {
            name: behavior.name.clone(),
            help: behavior.help.clone(),
            colour: behavior.colour.clone(),
            variants: behavior.variants.len(),
            is_started: false,
            is_reached: false,
            callees: calls.by_behavior(&behavior.name).into_iter().filter_map(position).collect(),
            home: None,
        };
        let mut scenarios: Vec<_> = self.project().by_stem::<Scenario>().collect();
        scenarios.sort_by_key(|(_, path, _)| Some(*path) != first_scenario);
        let started = scenarios.iter().flat_map(|(name, ..)| calls.by_scenario(name));
        let agents = scenarios.iter().flat_map(|(.., scenario)| &scenario.agents);
        let given: BTreeSet<_> = agents
            .map(|it| {
                last_called_name(&it.behavior).unwrap_or_else(|| it.behavior.trim().to_owned())
            })
            .collect();
        let (started, tested): (Vec<_>, Vec<_>) = started.partition(|name| given.contains(*name));
        let roots = [started, tested].map(|names| names.into_iter().filter_map(position).collect());
        Outline::new(by_name.into_values().map(entry).collect(), roots)
    }
}

impl Outline {
    /// `started` has what agents start with, and then what only tests and events start. The second are roots only if the first do not call them.
    fn new(behaviors: Vec<Entry>, started: [Vec<usize>; 2]) -> Self {
        let count = behaviors.len();
        let (mut outline, mut is_listed) =
            (Self { behaviors, roots: Vec::new() }, vec![false; count]);
        for mut roots in started {
            roots.retain(|root| !std::mem::replace(&mut is_listed[*root], true));
            for root in roots {
                outline.behaviors[root].is_started = true;
                outline.roots.push(root);
                outline.list_callees(root, &mut is_listed);
            }
        }
        let mut is_called = vec![false; count];
        for (caller, entry) in outline.behaviors.iter_mut().enumerate() {
            entry.is_reached = is_listed[caller];
            entry.callees.iter().for_each(|&callee| is_called[callee] |= callee != caller);
        }
        // Behaviors that only call one another are left at the end, and any of them will do as a root.
        for root in (0..count).filter(|&behavior| !is_called[behavior]).chain(0..count) {
            if !std::mem::replace(&mut is_listed[root], true) {
                outline.roots.push(root);
                outline.list_callees(root, &mut is_listed);
            }
        }
        outline
    }

    /// Gives each behavior below a root a home if it has none. The search is breadth first, which keeps the tree shallow.
    fn list_callees(&mut self, root: usize, is_listed: &mut [bool]) {
        let mut callers = VecDeque::from([root]);
        while let Some(caller) = callers.pop_front() {
            for callee in self.behaviors[caller].callees.clone() {
                if !std::mem::replace(&mut is_listed[callee], true) {
                    self.behaviors[callee].home = Some(caller);
                    callers.push_back(callee);
                }
            }
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.behaviors.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()
    }

    /// The tree, in which each behavior is open at its home and shut elsewhere, but for the rows that are `flipped`.
    pub fn tree(&self, flipped: &HashSet<RowId>) -> Tree {
        let (mut tree, mut callers) = (Tree::default(), Vec::new());
        let mut is_a_caller = vec![false; self.behaviors.len()];
        // Each behavior that is still to get a row, with its caller's row and whether it is at home there.
        let mut pending: Vec<(usize, Option<usize>, bool)> =
            self.roots.iter().rev().map(|&root| (root, None, true)).collect();
        while let Some((behavior, parent, is_at_home)) = pending.pop() {
            let (entry, above) = (&self.behaviors[behavior], parent.map(|row| tree.rows[row]));
            let depth = above.map_or(0, |row| row.depth + 1);
            callers.drain(depth..).for_each(|caller: usize| is_a_caller[caller] = false);
            let id = above.map_or(RowId::default(), |row| row.id).child(&entry.name);
            let fold = match () {
                () if entry.callees.is_empty() => Fold::Leaf,
                () if is_a_caller[behavior] => Fold::Recursive,
                () if is_at_home != flipped.contains(&id) => Fold::Open,
                () => Fold::Shut,
            };
            let position = tree.rows.len();
            tree.positions.insert(id, position);
            tree.rows.push(Row { id, behavior, parent, depth, fold });
            if fold == Fold::Open {
                callers.push(behavior);
                is_a_caller[behavior] = true;
                pending.extend(entry.callees.iter().rev().map(|&callee| {
                    let is_at_home = is_at_home && self.behaviors[callee].home == Some(behavior);
                    (callee, Some(position), is_at_home)
                }));
            }
        }
        tree
    }

    /// The row for the top of a stack of calls, given from its base upward. If that is hidden, it is the nearest caller's row.
    pub fn row_of<'a>(&self, tree: &Tree, stack: impl Iterator<Item = &'a str>) -> Option<usize> {
        let mut path: Vec<usize> = Vec::new();
        for behavior in stack.filter_map(|name| self.find(name)) {
            let calls_it = |&caller: &usize| self.behaviors[caller].callees.contains(&behavior);
            if !path.last().is_some_and(calls_it) {
                let home = |&callee: &usize| self.behaviors[callee].home;
                path = std::iter::successors(home(&behavior), home).collect();
                path.reverse();
            } else if let Some(outer) = path.iter().position(|&caller| caller == behavior) {
                path.truncate(outer);
            }
            path.push(behavior);
        }
        let mut id = RowId::default();
        let row = |behavior: usize| {
            id = id.child(&self.behaviors[behavior].name);
            tree.positions.get(&id).copied()
        };
        path.into_iter().map_while(row).last()
    }

    /// The calls as a drawing, with a shape for each behavior in order. A large one takes long.
    pub fn graph(&self) -> Chart {
        let id = |behavior: usize| behavior.to_string();
        let initial = self.roots.first().map(|&root| id(root).into());
        let mut variant = Variant { initial, ..Variant::default() };
        for (caller, entry) in self.behaviors.iter().enumerate() {
            variant.elements.push(Element::new(id(caller), ElementKind::Node(entry.name.clone())));
            variant.connectors.extend(entry.callees.iter().map(|&callee| Connector {
                id: format!("{caller}>{callee}").into(),
                from: id(caller).into(),
                to: id(callee).into(),
                ..Connector::default()
            }));
        }
        Chart::new(&variant, &|_| false)
    }
}

impl Tree {
    /// The rows that lead to one, the outermost first.
    pub fn callers(&self, row: usize) -> Vec<&Row> {
        let parent = |row: &Row| Some(&self.rows[row.parent?]);
        let mut callers: Vec<&Row> =
            std::iter::successors(parent(&self.rows[row]), |row| parent(row)).collect();
        callers.reverse();
        callers
    }
}
