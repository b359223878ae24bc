//! Why a world answers as it does.

/// A clause, and the thing on the map that it names, if it names one.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub clause: String,
    pub landmark: Option<Landmark>,
}

/// Where something is, in metres east and north: a point, a line or an outline.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmark {
    pub floor: u8,
    pub points: Vec<[f64; 2]>,
    /// The place that it hides, if it is named for being in the way.
    pub behind: Option<[f64; 2]>,
}

impl From<String> for Explanation {
    fn from(clause: String) -> Self {
        Self { clause, landmark: None }
    }
}
