//! An index of segments for one question, which is asked very often: which of them does a line cross?

use glam::DVec2;

use super::{SLACK, Segment, SpatialIndex};

#[derive(Debug)]
pub(crate) struct Crossings {
    index: SpatialIndex,
    /// The start and the vector of each thing in the index, in their order, to be read straight through.
    filed: Vec<[DVec2; 2]>,
}

impl Crossings {
    pub fn new(segments: &[Segment]) -> Self {
        // A crossing counts each segment as a hair longer than it is.
        let pad = segments.iter().map(|it| it.length()).fold(1.0, f64::max) * 2.0 * SLACK;
        let index = SpatialIndex::for_long_lines(segments, pad);
        let filed = index.things().iter().map(|it| segments[*it as usize]);
        Self { filed: filed.map(|it| [it.from, it.vector()]).collect(), index }
    }

    /// Whether a segment passes a test. It asks of all that a line crosses, and of hardly any other.
    #[inline]
    pub fn any(&self, line: Segment, passes: impl Fn(usize) -> bool) -> bool {
        let ours = line.vector();
        for part in self.index.parts_near(line, 0.0) {
            for (place, [from, theirs]) in (part.start..).zip(&self.filed[part]) {
                let (between, slant) = (*from - line.from, ours.perp_dot(*theirs));
                // Each is the slant times the share of one line at which the other meets it.
                let (a, b) = (between.perp_dot(ours), between.perp_dot(*theirs));
                let (a, b) = (a * (slant - a), b * (slant - b));
                let is_near = (if a < b { a } else { b }) > -2.0 * SLACK * slant * slant;
                if is_near && passes(self.index.things()[place] as usize) {
                    return true;
                }
            }
        }
        false
    }
}
