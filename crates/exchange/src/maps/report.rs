//! What an import has made up or left out.

use std::collections::BTreeMap;

use sandtable_model::limits::grouped;

const MOST_KINDS_TOLD: usize = 12;

#[derive(Default)]
pub(super) struct Report {
    notes: Vec<String>,
    left_out: BTreeMap<String, usize>,
}

impl Report {
    pub fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    /// Counts one thing of a kind that is not on the map.
    pub fn leave_out(&mut self, kind: impl Into<String>) {
        *self.left_out.entry(kind.into()).or_default() += 1;
    }

    /// The notes, and last what was left out, with the commonest first.
    pub fn sentences(mut self) -> Vec<String> {
        let mut kinds: Vec<(String, usize)> = self.left_out.into_iter().collect();
        kinds.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let others: usize = kinds.iter().skip(MOST_KINDS_TOLD).map(|(_, count)| count).sum();
        kinds.truncate(MOST_KINDS_TOLD);
        kinds.extend((others > 0).then(|| ("other things".to_owned(), others)));
        let kinds: Vec<String> =
            kinds.iter().map(|(kind, count)| format!("{kind} ({})", grouped(*count))).collect();
        self.notes.push(if kinds.is_empty() {
            "Nothing was left out.".to_owned()
        } else {
            format!("Left out: {}.", kinds.join(", "))
        });
        self.notes
    }
}
