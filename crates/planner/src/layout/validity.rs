//! The numbers that a layout may hold.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Feature, Layout, Relief};
use crate::Point;
use crate::geometry::{Segment, SpatialIndex};

const COORDINATES_M: RangeInclusive<f64> = -50_000.0..=50_000.0;
const HEIGHTS_M: RangeInclusive<f64> = 0.0..=1_000.0;
const ELEVATIONS_M: RangeInclusive<f64> = -10_000.0..=10_000.0;
const HIGHEST_FLOOR: u8 = 99;
const MOST_MEETINGS: usize = 250_000;

/// Why a [`Layout`] cannot be made into a terrain.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayoutError {
    /// Each part that is at fault, with a rule that it breaks.
    pub faults: Vec<(Feature, &'static str)>,
}

impl fmt::Display for LayoutError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let faults = self.faults.iter().map(|(feature, rule)| format!("{feature:?}: {rule}"));
        f.write_str(&faults.collect::<Vec<_>>().join("; "))
    }
}

impl std::error::Error for LayoutError {}

type Verdict = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(rule) }
}

fn points(points: &[Point]) -> Verdict {
    let are_near = points.iter().flatten().all(|it| COORDINATES_M.contains(it));
    require(are_near, "a coordinate must be a number from -50,000 to 50,000")
}

fn floor(floor: u8) -> Verdict {
    require(floor <= HIGHEST_FLOOR, "a floor must be from 0 to 99")
}

fn line(ends: &[Point; 2], on_floor: u8) -> Verdict {
    let is_long = glam::DVec2::from(ends[0]).distance(ends[1].into()) >= 1e-3;
    points(ends).and(require(is_long, "the two ends must differ")).and(floor(on_floor))
}

fn outline(corners: &[Point]) -> Verdict {
    points(corners).and(require(corners.len() >= 3, "an outline must have at least three corners"))
}

fn height(height_m: f64) -> Verdict {
    require(HEIGHTS_M.contains(&height_m), "a height must be from 0 to 1,000")
}

fn relief(relief: &Relief) -> Verdict {
    let count = relief.heights_m.len();
    points(&[relief.origin])?;
    require((0.1..=1e5).contains(&relief.spacing_m), "the spacing must be from 0.1 to 100,000")?;
    require(count > 0 && count.is_multiple_of(relief.columns), "the rows must be of one length")?;
    let are_earthly = relief.heights_m.iter().all(|it| ELEVATIONS_M.contains(it));
    require(are_earthly, "an elevation must be from -10,000 to 10,000")
}

fn each<T>(
    list: &[T],
    feature: fn(usize) -> Feature,
    judge: impl Fn(&T) -> Verdict,
) -> impl Iterator<Item = (Feature, Verdict)> {
    list.iter().enumerate().map(move |(index, it)| (feature(index), judge(it)))
}

impl Layout {
    pub(crate) fn validate(&self) -> Result<(), LayoutError> {
        let [least, greatest] = self.extent;
        let has_area = least[0] < greatest[0] && least[1] < greatest[1];
        let is_a_body = (0.05..=0.5).contains(&self.body_radius_m);
        let map = points(&self.extent)
            .and(require(has_area, "the extent must run from south-west to north-east"))
            .and(require(is_a_body, "a body's radius must be from 0.05 to 0.5"));
        let verdicts = std::iter::once((Feature::Map, map))
            .chain(self.relief.iter().map(|it| (Feature::Relief, relief(it))))
            .chain(each(&self.grounds, Feature::Ground, |it| {
                let is_a_share = (0.01..=1.0).contains(&it.speed);
                outline(&it.outline).and(require(is_a_share, "a speed must be from 0.01 to 1"))
            }))
            .chain(each(&self.walls, Feature::Wall, |it| {
                line(&it.ends, it.floor).and(it.height_m.map_or(Ok(()), height))
            }))
            .chain(each(&self.doors, Feature::Door, |it| line(&it.ends, it.floor)))
            .chain(each(&self.windows, Feature::Window, |it| line(&it.ends, it.floor)))
            .chain(each(&self.obstacles, Feature::Obstacle, |it| {
                outline(&it.outline).and(height(it.height_m)).and(floor(it.floor))
            }))
            .chain(each(&self.trees, Feature::Tree, |it| {
                let radii = [it.trunk_radius_m, it.crown_radius_m];
                let fit = radii.iter().all(|radius| (0.01..=50.0).contains(radius));
                points(&[it.at])
                    .and(height(it.height_m))
                    .and(require(fit, "a radius must be from 0.01 to 50"))
            }))
            .chain(each(&self.stairs, Feature::Stairs, |it| line(&it.ends, it.floor)));
        let mut faults: Vec<_> =
            verdicts.filter_map(|(feature, verdict)| Some((feature, verdict.err()?))).collect();
        if faults.is_empty()
            && let Some(wall) = self.one_wall_too_tangled()
        {
            let rule = "at most 250,000 pairs of walls may cross or touch";
            faults.push((Feature::Wall(wall), rule));
        }
        if faults.is_empty() { Ok(()) } else { Err(LayoutError { faults }) }
    }

    /// The wall at which too many meet. Finding the rooms takes memory for each meeting.
    fn one_wall_too_tangled(&self) -> Option<usize> {
        const TOUCHING_M: f64 = 0.1;
        if self.walls.len().saturating_pow(2) / 2 <= MOST_MEETINGS {
            return None;
        }
        let lines: Vec<_> =
            self.walls.iter().map(|it| Segment::new(it.ends[0], it.ends[1])).collect();
        let (index, mut meetings) = (SpatialIndex::of_segments(&lines, TOUCHING_M), 0);
        let touches =
            |a: Segment, b: Segment| a.ends().iter().any(|it| b.distance_to(*it) <= TOUCHING_M);
        let mut last_seen_by = vec![usize::MAX; lines.len()];
        lines.iter().enumerate().position(|(wall, &line)| {
            let meets = |&other: &usize| {
                other < wall
                    && std::mem::replace(&mut last_seen_by[other], wall) != wall
                    && self.walls[other].floor == self.walls[wall].floor
                    && (line.crossing(lines[other]).is_some()
                        || touches(line, lines[other])
                        || touches(lines[other], line))
            };
            meetings += index.near(line, 0.0).filter(meets).count();
            meetings > MOST_MEETINGS
        })
    }
}
