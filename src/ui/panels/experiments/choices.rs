//! What the author has chosen to see of an experiment's results.

/// The state of the panel's views. Each choice is checked against the results, which may have changed.
#[derive(Default)]
pub struct Choices {
    /// The path of the experiment that they were made for.
    pub experiment: String,
    pub tab: Tab,
    pub column: Option<usize>,
    pub factor: usize,
    pub pair: Option<[usize; 2]>,
    /// A column, and the range of its values that the list of runs is limited to.
    pub bin: Option<(usize, std::ops::Range<f64>)>,
    pub shows_only_troubles: bool,
    /// The column to sort by, and whether the greatest come first.
    pub order: Option<(usize, bool)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Summary,
    ByFactor,
    Histogram,
    Difference,
    Ranking,
    Runs,
    Coverage,
}
