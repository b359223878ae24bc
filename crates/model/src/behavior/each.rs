//! The node that does one thing for each item of a list.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Each {
    /// The local that holds the item. It needs no declaration.
    pub item: String,
    /// The expression that gives the list.
    pub of: String,
    /// What is carried out for each item, as in any node.
    pub body: String,
    /// Whether it starts over after the last item, and so is never done.
    pub forever: bool,
    pub shuffle: bool,
    /// Whether it carries on at the item where it was cut short, while the list is the same.
    pub resume: bool,
}

impl Each {
    /// One that the author has still to fill in.
    pub fn blank() -> Self {
        Self { item: "item".to_owned(), ..Self::default() }
    }

    /// The options that are set, in words.
    pub fn options(&self) -> String {
        let all = [
            (self.forever, "for ever"),
            (self.shuffle, "shuffled"),
            (self.resume, "carrying on where it left off"),
        ];
        all.into_iter()
            .filter_map(|(is_set, words)| is_set.then_some(words))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
