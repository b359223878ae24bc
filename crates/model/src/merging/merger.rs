//! The walk through three versions of a document.

use std::collections::{BTreeMap, BTreeSet};

use super::alignment::{Alignment, align};
use super::charts::DISPUTED;
use super::conflict::{Conflict, Mode, Reason, Side, Step};
use super::order::Orders;
use super::rules::{self, are_alike, name_of};
use super::tree::Tree;
use crate::text::outline::unquoted;

/// What is in conflict although only one side has changed it.
#[derive(Debug, Default)]
pub(super) struct Contested {
    /// Each by its list and its name.
    pub parts: BTreeSet<(&'static str, String)>,
    pub is_all: bool,
}

/// What the base, ours and theirs have at one place.
type Values<'t> = [Option<&'t Tree>; 3];

pub(super) struct Merger<'a> {
    mode: Mode,
    contested: &'a Contested,
    choose: &'a dyn Fn(&Conflict) -> Side,
    path: Vec<Step>,
    /// The side that was chosen for each element of this variant that only one has. Its connectors and marks go with it.
    decided: BTreeMap<String, Side>,
    /// The side that was chosen for this variant, if it is a contested follower.
    follower: Option<Side>,
    pub conflicts: Vec<Conflict>,
    pub has_layout_differed: bool,
}

/// The keys that any version has. Elements come first, since other parts go with them.
fn keys<'t>(values: Values<'t>) -> Vec<(&'t str, Values<'t>)> {
    let mut all: BTreeMap<(bool, &str), Values> = BTreeMap::new();
    let mut order = Vec::new();
    for (side, value) in values.iter().enumerate() {
        for (key, inner) in value.iter().flat_map(|it| &it.entries) {
            let rank = (key != "elements", key.as_str());
            all.entry(rank).or_insert_with(|| {
                order.push(rank);
                [None; 3]
            })[side] = Some(inner);
        }
    }
    order.sort_by_key(|(is_later, _)| *is_later);
    order.into_iter().map(|rank| (rank.1, all[&rank])).collect()
}

impl<'a> Merger<'a> {
    pub fn new(
        mode: Mode,
        contested: &'a Contested,
        choose: &'a dyn Fn(&Conflict) -> Side,
    ) -> Self {
        let (path, decided, conflicts) = Default::default();
        Self {
            mode,
            contested,
            choose,
            path,
            decided,
            follower: None,
            conflicts,
            has_layout_differed: false,
        }
    }

    pub fn document(&mut self, versions: [&Tree; 3]) -> Tree {
        let values = versions.map(Some);
        let merged = match self.contested.is_all {
            true => values[self.ask(Reason::Dependence, values) as usize].cloned(),
            false => self.value("", values),
        };
        merged.unwrap_or_default()
    }

    fn ask(&mut self, reason: Reason, values: Values) -> Side {
        let conflict = Conflict {
            path: self.path.clone(),
            reason,
            values: values.map(Option::<&Tree>::cloned),
        };
        let side = (self.choose)(&conflict);
        self.conflicts.push(conflict);
        side
    }

    fn is_at_an_item(&self) -> bool {
        matches!(self.path.last(), Some(Step::Item { .. }))
    }

    fn within(&mut self, step: Step, field: &str, values: Values) -> Option<Tree> {
        self.path.push(step);
        let merged = self.value(field, values);
        self.path.pop();
        merged
    }

    /// Merges a field's value, or one item of it.
    fn value(&mut self, field: &str, values: Values) -> Option<Tree> {
        let [base, ours, theirs] = values;
        if ours == theirs {
            return ours.cloned();
        } else if rules::is_layout(field) {
            return Some(self.layout(field, values));
        }
        let under = values.iter().flatten().flat_map(|it| rules::elements_under(field, it));
        let sides: Vec<Side> = under.filter_map(|id| self.decided.get(&id).copied()).collect();
        if !sides.is_empty() {
            let is_undone =
                self.mode == Mode::Comparison && self.ask(Reason::Value, values) == Side::Theirs;
            return if is_undone {
                theirs
            } else {
                sides.iter().find_map(|side| values[*side as usize])
            }
            .cloned();
        }
        if let Some(side) = self.follower.filter(|_| self.is_disputed(field, values)) {
            return values[side as usize].cloned();
        }
        let is_contested = self.is_contested(field, values);
        if is_contested
            && field == "variants"
            && let Some(shape) = self.shared_shape(field, values)
        {
            self.follower = Some(self.ask(Reason::Dependence, values));
            let entries = self.fields(field, values);
            self.follower = None;
            return Some(Tree { word: shape.word.clone(), bracket: shape.bracket, entries });
        }
        if !is_contested && let Some(shape) = self.shared_shape(field, values) {
            let is_a_list = shape.bracket == Some('[');
            let entries =
                if is_a_list { self.items(field, values) } else { self.fields(field, values) };
            return Some(Tree { word: shape.word.clone(), bracket: shape.bracket, entries });
        }
        let is_unchanged =
            |side| self.mode == Mode::ThreeWay && !is_contested && are_alike(base, side);
        let side = match [is_unchanged(ours), is_unchanged(theirs)] {
            _ if are_alike(ours, theirs) => Side::Ours,
            [true, _] => Side::Theirs,
            [_, true] => Side::Ours,
            _ => {
                let is_one_sided =
                    is_contested && (are_alike(base, ours) || are_alike(base, theirs));
                let side =
                    self.ask(if is_one_sided { Reason::Dependence } else { Reason::Value }, values);
                if field == "elements" && ours.is_some() != theirs.is_some() {
                    self.decided.extend(
                        ours.or(theirs).and_then(|it| name_of(field, it)).map(|id| (id, side)),
                    );
                }
                side
            }
        };
        values[side as usize].cloned()
    }

    /// Whether it is a follower's connector, order or removal that the choice about that follower decides.
    fn is_disputed(&self, field: &str, values: Values) -> bool {
        let id = match (self.path.last(), values.into_iter().flatten().next()) {
            (Some(Step::Entry(from)), _) if field == "steps" => Some(from.clone()),
            (Some(Step::Item { .. }), Some(removal)) if removal.bracket.is_none() => {
                Some(removal.text())
            }
            (Some(Step::Item { name, .. }), _) if field == "connectors" => name.clone(),
            _ => None,
        };
        id.is_some_and(|id| {
            DISPUTED.iter().any(|list| self.contested.parts.contains(&(list, id.clone())))
        })
    }

    fn is_contested(&self, list: &str, [base, ours, theirs]: Values) -> bool {
        // Ids repeat from one variant to the next. Only a deletion is contested, or a new Each node for the name of its item.
        let is_added = base.is_none() && ours.or(theirs).is_some_and(|it| it.word != "Each");
        let is_another =
            matches!(list, "elements" | "connectors") && (is_added || ours.and(theirs).is_some());
        let names = || [ours, theirs].into_iter().flatten().filter_map(|it| name_of(list, it));
        let is_it = |(of, name): &(&str, String)| *of == list && names().any(|it| it == *name);
        self.is_at_an_item() && !is_another && self.contested.parts.iter().any(is_it)
    }

    /// One of the versions, if they are of one kind and can be merged part by part.
    fn shared_shape<'t>(&self, field: &str, values: Values<'t>) -> Option<&'t Tree> {
        let shape = values.into_iter().flatten().max_by_key(|it| it.entries.len())?;
        let is_a_tuple =
            shape.bracket == Some('(') && shape.entries.iter().any(|(key, _)| key.is_empty());
        let is_divisible = match (self.is_at_an_item(), values) {
            (true, [Some(base), Some(ours), Some(theirs)]) if field == "variants" => {
                rules::are_variants_comparable([base, ours, theirs])
            }
            // One that has no name was only guessed to be the same thing, so two changes to it are not combined.
            (true, [Some(base), Some(ours), Some(theirs)]) => {
                let [name, ours, theirs] = [base, ours, theirs].map(|it| name_of(field, it));
                self.mode == Mode::Comparison
                    || (name.is_some()
                        && (field != "connectors" || [ours, theirs] == [name.clone(), name]))
            }
            (true, _) => false,
            (false, _) => {
                !rules::is_atomic(field)
                    && (!values.contains(&None) || rules::is_empty_by_default(field, shape))
            }
        };
        let is_of_one_kind = values
            .iter()
            .flatten()
            .all(|it| (&it.word, it.bracket) == (&shape.word, shape.bracket));
        (shape.bracket.is_some() && !is_a_tuple && is_divisible && is_of_one_kind).then_some(shape)
    }

    fn fields(&mut self, owner: &str, values: Values) -> Vec<(String, Tree)> {
        let is_a_map = values.iter().flatten().any(|it| it.bracket == Some('{'));
        let mut merged = Vec::new();
        for (key, inner) in keys(values) {
            let step =
                if is_a_map { Step::Entry(unquoted(key)) } else { Step::Field(key.to_owned()) };
            // A follower's `order` lists an element's connectors as they are tried.
            let field = match (owner, self.mode) {
                ("order", Mode::Comparison) => rules::WHOLE_ORDER,
                ("order", _) => "steps",
                _ => key,
            };
            merged.extend(self.within(step, field, inner).map(|value| (key.to_owned(), value)));
        }
        if owner == "variants" {
            self.decided.clear();
        }
        merged
    }

    /// Layout never conflicts: where both have moved one thing, ours stays.
    fn layout(&mut self, field: &str, values: Values) -> Tree {
        let mut entries = Vec::new();
        for (key, [base, ours, theirs]) in keys(values) {
            self.has_layout_differed |=
                ours != theirs && (field == "bends" || ours.and(theirs).is_some());
            let kept = if ours == base { theirs } else { ours };
            let may_be_kept = self.decided.contains_key(&unquoted(key));
            let kept = kept.or(ours.or(theirs).filter(|_| may_be_kept));
            entries.extend(kept.map(|it| (key.to_owned(), it.clone())));
        }
        Tree { bracket: Some('{'), entries, ..Tree::default() }
    }

    fn items(&mut self, list: &str, values: Values) -> Vec<(String, Tree)> {
        let alignment = align(list, values, self.mode);
        let mut merged = Vec::new();
        for row in &alignment.rows {
            let versions = [Side::Ours, Side::Theirs, Side::Base]
                .map(|side| Some((side, row[side as usize]?)));
            let (side, (position, item)) =
                versions.into_iter().flatten().next().expect("a row has an item");
            let step = Step::Item { name: name_of(list, item), position, side };
            merged.push(self.within(step, list, row.map(|it| Some(it?.1))));
        }
        let order = self.order(list, &alignment, &mut merged);
        order.into_iter().filter_map(|row| Some((String::new(), merged[row].take()?))).collect()
    }

    /// The order of the rows that stay: first of all of them, and then of each sequence within its places.
    fn order(
        &mut self,
        list: &str,
        alignment: &Alignment,
        merged: &mut [Option<Tree>],
    ) -> Vec<usize> {
        let mut orders = alignment.orders.clone();
        orders.iter_mut().for_each(|order| order.retain(|row| merged[*row].is_some()));
        let mut sequences: BTreeMap<String, [Vec<usize>; 3]> = BTreeMap::new();
        for (side, order) in orders.iter().enumerate() {
            for &row in order {
                let [now, then] = [merged[row].as_ref(), alignment.rows[row][side].map(|it| it.1)]
                    .map(|item| rules::sequence_of(list, item?));
                if let Some(sequence) = now.filter(|now| Some(now) == then.as_ref()) {
                    sequences.entry(sequence).or_default()[side].push(row);
                }
            }
        }
        let mut all = self.settle(list, None, &orders, merged);
        let mut places = vec![0; merged.len()];
        all.iter().enumerate().for_each(|(place, row)| places[*row] = place);
        for (sequence, orders) in sequences {
            let order = self.settle(list, Some(sequence), &orders, merged);
            let own: BTreeSet<usize> = order.iter().map(|row| places[*row]).collect();
            own.into_iter().zip(order).for_each(|(place, row)| all[place] = row);
        }
        all
    }

    fn settle(
        &mut self,
        list: &str,
        sequence: Option<String>,
        rows: &[Vec<usize>; 3],
        merged: &mut [Option<Tree>],
    ) -> Vec<usize> {
        let orders = Orders::new(rows);
        let clash = if self.mode == Mode::ThreeWay { orders.clash() } else { orders.differ() };
        let is_in_conflict = match sequence {
            Some(_) => clash || orders.leave_a_place_open(),
            None => clash && rules::has_an_order(list),
        };
        // By their text, so that it does not matter which side is ours.
        let joined = |chosen| orders.joined(chosen, |a, b| merged[a] <= merged[b]);
        if !is_in_conflict {
            return joined((self.mode != Mode::ThreeWay).then_some(Side::Ours));
        }
        let options = [rows[0].clone(), joined(Some(Side::Ours)), joined(Some(Side::Theirs))];
        let lists = options
            .each_ref()
            .map(|rows| Tree::list(rows.iter().filter_map(|row| merged[*row].clone())));
        let side =
            self.ask(Reason::Order(sequence.unwrap_or_default()), lists.each_ref().map(Some));
        if side == Side::Base {
            options[1]
                .iter()
                .filter(|row| !rows[0].contains(row))
                .for_each(|row| merged[*row] = None);
        }
        options[side as usize].clone()
    }
}
