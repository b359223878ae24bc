//! Carries an author's comments from the text that was read to the text that is written.
//!
//! A comment belongs to the line that it stands on or above. Lines are matched by field name, id
//! or name, so a comment follows its node when others come and go. One whose line is gone moves to
//! the end of the block that held it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::outline::{self, Entry, Value};
use super::writing::is_block;

/// The comments of a new text, by where each entry or block starts in it.
#[derive(Default)]
pub(super) struct Comments<'a> {
    pub head: Vec<&'a str>,
    pub above: BTreeMap<usize, Vec<&'a str>>,
    pub beside: BTreeMap<usize, &'a str>,
    pub closing: BTreeMap<usize, Vec<&'a str>>,
    pub foot: Vec<&'a str>,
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

    fn place(&mut self, old_text: &'a str, span: &Range<usize>, old: &Value, new: &Value) {
        let text = old_text[span.clone()].trim_end();
        let next = old.entries.partition_point(|entry| entry.span.end <= span.start);
        let is_inside = old.entries.get(next).is_some_and(|entry| entry.span.start < span.start);
        let same_line = |entry: &Entry| !old_text[entry.span.end..span.start].contains('\n');
        let is_beside = !is_inside && next > 0 && same_line(&old.entries[next - 1]);
        let index = if is_beside { next - 1 } else { next };
        let Some(entry) = counterpart(old, index, new) else {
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

/// The entry of `new` that stands for an entry of `old`.
fn counterpart<'n, 't>(old: &Value, index: usize, new: &'n Value<'t>) -> Option<&'n Entry<'t>> {
    let name = identity(old.entries.get(index)?);
    let earlier_namesakes =
        old.entries[..index].iter().filter(|entry| identity(entry) == name).count();
    let namesake =
        new.entries.iter().filter(|entry| identity(entry) == name).nth(earlier_namesakes);
    namesake.or_else(|| {
        // An item that was renamed is still in its place, under a name that is new.
        let in_place = new.entries.get(index).filter(|entry| entry.key.is_none())?;
        let renamed = identity(in_place);
        let is_new = old.entries.iter().all(|entry| identity(entry) != renamed);
        (is_new && old.entries.len() == new.entries.len()).then_some(in_place)
    })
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
