//! Which items of three versions of a list are the same thing.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use super::conflict::Mode;
use super::rules::{is_of_declarations, is_the_name, name_of};
use super::tree::Tree;

/// How many of the items that are gone from one place are tried as the earlier form of a new one.
const MOST_CANDIDATES: usize = 8;

/// An item's name, or else all its text, and how many before it have the same.
type Identity = (Result<String, String>, usize);

pub(super) struct Alignment<'a> {
    /// Each thing as each version has it, with its position there. The base's come first, in order.
    pub rows: Vec<[Option<(usize, &'a Tree)>; 3]>,
    /// The rows of each version's items, in order.
    pub orders: [Vec<usize>; 3],
}

/// With no true base, nothing is guessed: two additions would pass for one change.
pub(super) fn align<'a>(list: &str, versions: [Option<&'a Tree>; 3], mode: Mode) -> Alignment<'a> {
    let items = versions.map(|it| it.into_iter().flat_map(Tree::items).collect::<Vec<_>>());
    let mut alignment = Alignment { rows: Vec::new(), orders: Default::default() };
    let mut known: HashMap<Identity, usize> = HashMap::new();
    for (side, own) in items.iter().enumerate() {
        let identities = identities(list, own);
        let mut rows: Vec<Option<usize>> =
            identities.iter().map(|it| known.get(it).copied()).collect();
        if side > 0 {
            // What both have added alike is one thing, unless it takes the place of something in the base.
            rows.iter_mut().for_each(|row| _ = row.take_if(|row| *row >= items[0].len()));
            pair_the_renamed(list, &items[0], own, &mut rows);
            if mode != Mode::TwoWay {
                pair_the_changed(&items[0], own, &mut rows, |old, new| likeness(list, old, new));
            }
            if mode == Mode::ThreeWay && list == "connectors" {
                pair_the_changed(&items[0], own, &mut rows, shares_an_end);
            }
        }
        for (position, (row, identity)) in rows.into_iter().zip(identities).enumerate() {
            // A new item may have the name that a renamed one had in the base.
            let is_taken =
                side > 0 && known.get(&identity).is_some_and(|row| *row < items[0].len());
            let (identity, added) =
                ((identity.0, if is_taken { usize::MAX } else { identity.1 }), || {
                    alignment.rows.len()
                });
            let row = row.unwrap_or_else(|| *known.entry(identity).or_insert_with(added));
            alignment.rows.resize(alignment.rows.len().max(row + 1), [None; 3]);
            alignment.rows[row][side] = Some((position, own[position]));
            alignment.orders[side].push(row);
        }
    }
    alignment
}

fn identities(list: &str, items: &[&Tree]) -> Vec<Identity> {
    let mut counts = HashMap::new();
    let identity = |item: &&Tree| {
        let name = name_of(list, item).ok_or_else(|| item.to_string());
        let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0);
        (name, *count)
    };
    items.iter().map(identity).collect()
}

/// Finds the base's item for each that gives its name as a former one.
fn pair_the_renamed(list: &str, base: &[&Tree], own: &[&Tree], rows: &mut [Option<usize>]) {
    if own.iter().all(|item| item.field("formerly").is_none()) {
        return;
    }
    let mut by_name: BTreeMap<String, usize> =
        (0..base.len()).filter_map(|row| Some((name_of(list, base[row])?, row))).collect();
    for (position, item) in own.iter().enumerate() {
        let history: Vec<String> = item.items_of("formerly").map(Tree::text).collect();
        // The base's item had the names before this one, and not yet this one.
        let had_it_last = |(nth, name): (usize, &String)| {
            let row = *by_name.get(name)?;
            let is_of_this_history =
                base[row].items_of("formerly").map(Tree::text).eq(history[..nth].iter().cloned());
            let is_the_same = rows[position]
                .is_some_and(|own| base[own].field("formerly") == item.field("formerly"));
            (!is_the_same && (is_of_this_history || !rows.contains(&Some(row))))
                .then(|| (name.clone(), row))
        };
        if let Some((name, row)) = history.iter().enumerate().find_map(had_it_last) {
            by_name.remove(&name);
            rows.iter_mut().for_each(|other| _ = other.take_if(|it| *it == row));
            rows[position] = Some(row);
        }
    }
}

/// Finds the base's item for each that has been changed where it stands, in a way that changes its identity.
fn pair_the_changed(
    base: &[&Tree],
    own: &[&Tree],
    rows: &mut [Option<usize>],
    likeness: impl Fn(&Tree, &Tree) -> Option<usize>,
) {
    let taken: BTreeSet<usize> = rows.iter().flatten().copied().collect();
    // Those that are gone, by the last item before them that is not.
    let mut gaps: BTreeMap<Option<usize>, VecDeque<usize>> = BTreeMap::new();
    for row in (0..base.len()).filter(|row| !taken.contains(row)) {
        gaps.entry(taken.range(..row).next_back().copied()).or_default().push_back(row);
    }
    let mut before = None;
    for (position, item) in own.iter().enumerate() {
        if rows[position].is_some() {
            before = rows[position];
        } else if let Some(gap) = gaps.get_mut(&before) {
            // An item that was added before a changed one must not take that one's place.
            let later = (position + 1..own.len())
                .take(MOST_CANDIDATES)
                .take_while(|later| rows[*later].is_none());
            let rating = |old: usize| {
                likeness(base[old], item).filter(|own_likeness| {
                    later
                        .clone()
                        .all(|later| likeness(base[old], own[later]) <= Some(*own_likeness))
                })
            };
            let candidates = gap.iter().take(MOST_CANDIDATES).enumerate().rev();
            let rated = candidates.filter_map(|(nth, old)| Some((nth, rating(*old)?)));
            rows[position] =
                rated.max_by_key(|(_, likeness)| *likeness).and_then(|(nth, _)| gap.remove(nth));
        }
    }
}

/// How many parts two items share, if one can be a later form of the other. One with a name may differ only in that.
fn likeness(list: &str, old: &Tree, new: &Tree) -> Option<usize> {
    let rest = |item: &'_ Tree| -> Vec<(String, Tree)> {
        item.entries.iter().filter(|(key, _)| !is_the_name(list, key)).cloned().collect()
    };
    let is_nameless = name_of(list, old).is_none() && name_of(list, new).is_none();
    let shared = old.entries.iter().zip(&new.entries).filter(|(old, new)| old == new).count();
    (is_nameless || (!is_of_declarations(list) && rest(old) == rest(new))).then_some(shared)
}

/// A connector with no id is known by its ends, so one that was moved in a text editor is known only by the other end.
fn shares_an_end(old: &Tree, new: &Tree) -> Option<usize> {
    let has_no_id = old.field("id").or(new.field("id")).is_none();
    ["to", "from"].iter().position(|end| old.field(end) == new.field(end)).filter(|_| has_no_id)
}
