//! The geometry that the readers share.

use std::collections::BTreeSet;

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::clip::FloatClip;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::float::stroke::offset::StrokeOffset;
use i_overlay::mesh::float::style::{LineCap, LineJoin, StrokeStyle};
use i_overlay::string::clip::ClipRule;
use sandtable_model::map::{Outline, Wall};
use sandtable_planner::Point;
use sandtable_site::spot_of;

/// An outer ring, anticlockwise, and then its holes.
pub(super) type Area = Vec<Vec<Point>>;

pub(super) fn rectangle([least, greatest]: [DVec2; 2]) -> Vec<Point> {
    vec![least.into(), [greatest.x, least.y], greatest.into(), [least.x, greatest.y]]
}

/// What some rings enclose within a box, however they cross or wind.
pub(super) fn areas_within(rings: &Area, corners: [DVec2; 2]) -> Vec<Area> {
    rings.overlay(&rectangle(corners), OverlayRule::Intersect, FillRule::EvenOdd)
}

pub(super) fn lines_within(line: &Vec<Point>, corners: [DVec2; 2]) -> Vec<Vec<Point>> {
    match line.iter().map(|it| DVec2::from(*it)).all(|it| it.clamp(corners[0], corners[1]) == it) {
        true => vec![line.clone()],
        false => line.clip_by(
            &rectangle(corners),
            FillRule::NonZero,
            ClipRule { invert: false, boundary_included: true },
        ),
    }
}

pub(super) fn without(area: &Area, others: &Vec<Area>) -> Vec<Area> {
    area.overlay(others, OverlayRule::Difference, FillRule::NonZero)
}

/// The band along a line, with square ends so that bands which meet leave no gap.
pub(super) fn band(line: &[Point], width_m: f64) -> Vec<Area> {
    let style = StrokeStyle::new(width_m)
        .line_join(LineJoin::Bevel)
        .start_cap(LineCap::Square)
        .end_cap(LineCap::Square);
    line.stroke(style, false)
}

/// Each area's outline, as the planner's points.
pub(super) fn outlines(areas: &[Area]) -> Vec<Vec<Point>> {
    areas.iter().map(|area| outline(area).0.into_iter().map(Point::from).collect()).collect()
}

/// An area as one outline. Each hole is joined to it by a slit of no width.
pub(super) fn outline(area: &Area) -> Outline {
    let mut points: Vec<DVec2> = area[0].iter().copied().map(DVec2::from).collect();
    for hole in &area[1..] {
        let nearest = |ring: &mut dyn Iterator<Item = DVec2>, to: DVec2| {
            ring.enumerate()
                .min_by(|a, b| a.1.distance(to).total_cmp(&b.1.distance(to)))
                .map_or(0, |it| it.0)
        };
        let outer = nearest(&mut points.iter().copied(), hole[0].into());
        let inner = nearest(&mut hole.iter().copied().map(DVec2::from), points[outer]);
        let round = hole[inner..].iter().chain(&hole[..=inner]).copied().map(DVec2::from);
        points.splice(outer..outer, [points[outer]].into_iter().chain(round));
    }
    Outline(points.into_iter().map(spot_of).collect())
}

/// A wall like another along each part of a line that has any length.
pub(super) fn walls_along(line: &[DVec2], like: &Wall) -> Vec<Wall> {
    let parts = line.windows(2).filter(|pair| pair[0].distance(pair[1]) > 0.005);
    parts
        .map(|pair| Wall { from: spot_of(pair[0]), to: spot_of(pair[1]), ..like.clone() })
        .collect()
}

/// Few boxes that cover some cells, each as its first cell and the one beyond its last. A cell is a row and a column.
pub(super) fn boxes_of(mut cells: BTreeSet<[i32; 2]>) -> Vec<[[i32; 2]; 2]> {
    let mut boxes = Vec::new();
    while let Some(&first @ [top, left]) = cells.first() {
        let right = (left..).find(|column| !cells.contains(&[top, *column])).unwrap_or(left);
        let bottom = (top..)
            .find(|row| (left..right).any(|column| !cells.contains(&[*row, column])))
            .unwrap_or(top);
        (top..bottom)
            .for_each(|row| (left..right).for_each(|column| _ = cells.remove(&[row, column])));
        boxes.push([first, [bottom, right]]);
    }
    boxes
}

/// Gives out names, and numbers any that has been given before.
#[derive(Default)]
pub(super) struct Names(std::collections::BTreeMap<String, usize>);

impl Names {
    pub fn like(&mut self, name: &str) -> String {
        let name = name
            .split(|it: char| it.is_whitespace() || it.is_control())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        match *self.0.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => self.like(&format!("{name} {count}")),
        }
    }
}
