//! Carries an author's comments from the text that was read to the text that is written.
//!
//! A comment belongs to the line that it stands on or above. Lines are matched by field name, id
//! or name, so a comment follows its node when others come and go. One whose line is gone moves to
//! the end of the block that held it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use super::outline::is_block;
use super::outline::{self, Entry, Value};

/// The comments of a new text, by where each entry or block starts in it.
#[derive(Default)]
pub(super) struct Comments<'a> {
    pub head: Vec<&'a str>,
    pub above: BTreeMap<usize, Vec<&'a str>>,
    pub beside: BTreeMap<usize, &'a str>,
    pub closing: BTreeMap<usize, Vec<&'a str>>,
    pub foot: Vec<&'a str>,
    /// The counterparts of the entries of each old block that holds a comment, by where the block starts.
    counterparts: BTreeMap<usize, Vec<Option<usize>>>,
}

impl<'a> Comments<'a> {
    pub fn carry(old_text: &'a str, new: &Value) -> Self {
        let old = outline::parse(old_text);
        let mut comments = Self::default();
        for span in &old.comments {
            let text = old_text[span.clone()].trim_end();
            if span.end <= old.root.span.start {
                comments.head.push(text);
            } else if span.start >= old.root.span.end {
                comments.foot.push(text);
            } else {
                comments.place(old_text, span, &old.root, new);
            }
        }
        comments
    }

    /// Those that either side has added, and those of the base that neither has taken away.
    pub fn merged([base, ours, theirs]: [Self; 3]) -> Self {
        let lines = |[base, ours, theirs]: [&[&'a str]; 3]| -> Vec<&'a str> {
            let kept = ours.iter().filter(|it| theirs.contains(it) || !base.contains(it));
            kept.chain(theirs.iter().filter(|it| !ours.contains(it) && !base.contains(it)))
                .copied()
                .collect()
        };
        let by_place =
            |maps: [&BTreeMap<usize, Vec<&'a str>>; 3]| -> BTreeMap<usize, Vec<&'a str>> {
                let at = |place| {
                    (place, lines(maps.map(|map| map.get(&place).map_or(&[][..], Vec::as_slice))))
                };
                maps.iter().flat_map(|map| map.keys().copied()).map(at).collect()
            };
        let all = [&base, &ours, &theirs];
        let mut merged = Self {
            head: lines(all.map(|it| &it.head[..])),
            above: by_place(all.map(|it| &it.above)),
            closing: by_place(all.map(|it| &it.closing)),
            foot: lines(all.map(|it| &it.foot[..])),
            ..Self::default()
        };
        let beside =
            all.map(|it| it.beside.iter().map(|(place, text)| (*place, vec![*text])).collect());
        for (place, mut texts) in by_place(beside.each_ref()) {
            merged.beside.extend(texts.pop().map(|text| (place, text)));
            merged.above.entry(place).or_default().extend(texts);
        }
        merged
    }

    fn place(&mut self, old_text: &'a str, span: &Range<usize>, old: &Value, new: &Value) {
        let text = old_text[span.clone()].trim_end();
        let next = old.entries.partition_point(|entry| entry.span.end <= span.start);
        let is_inside = old.entries.get(next).is_some_and(|entry| entry.span.start < span.start);
        let same_line = |entry: &Entry| !old_text[entry.span.end..span.start].contains('\n');
        let is_beside = !is_inside && next > 0 && same_line(&old.entries[next - 1]);
        let index = if is_beside { next - 1 } else { next };
        let known =
            self.counterparts.entry(old.span.start).or_insert_with(|| counterparts(old, new));
        let Some(entry) = known.get(index).copied().flatten().map(|it| &new.entries[it]) else {
            return self.closing.entry(new.span.start).or_default().push(text);
        };
        if is_inside && is_block(entry) && old.entries[index].value.span.contains(&span.start) {
            self.place(old_text, span, &old.entries[index].value, &entry.value);
        } else if is_beside && !self.beside.contains_key(&entry.span.start) {
            self.beside.insert(entry.span.start, text);
        } else {
            self.above.entry(entry.span.start).or_default().push(text);
        }
    }
}

/// For each entry of `old`, which entry of `new` stands for it.
fn counterparts(old: &Value, new: &Value) -> Vec<Option<usize>> {
    let [old_names, new_names] =
        [old, new].map(|it| it.entries.iter().map(identity).collect::<Vec<_>>());
    let mut namesakes: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
    for (index, name) in new_names.iter().enumerate() {
        namesakes.entry(name).or_default().push_back(index);
    }
    let known: BTreeSet<_> = old_names.iter().collect();
    // An item that was renamed is still in its place, under a name that is new.
    let is_renamed = |index: usize| {
        old_names.len() == new_names.len()
            && new.entries[index].key.is_none()
            && !known.contains(&new_names[index])
    };
    let counterpart = |(index, name)| {
        let namesake = namesakes.get_mut(name).and_then(VecDeque::pop_front);
        namesake.or_else(|| is_renamed(index).then_some(index))
    };
    old_names.iter().enumerate().map(counterpart).collect()
}

fn identity(entry: &Entry) -> Vec<String> {
    let value = &entry.value;
    let word = |name: &str| value.field(name).map(|field| outline::unquoted(field.word));
    if let Some(key) = entry.key {
        vec![outline::unquoted(key)]
    } else if let (Some(from), Some(to), None) = (word("from"), word("to"), word("id")) {
        vec![format!("{from}>{to}")]
    } else if let Some(name) = word("id").or_else(|| word("name")) {
        vec![name]
    } else if let Some(when) = value.field("when") {
        let mut descriptors: Vec<_> =
            when.entries.iter().map(|entry| outline::unquoted(entry.value.word)).collect();
        descriptors.sort();
        descriptors
    } else {
        vec![outline::unquoted(value.word)]
    }
}
