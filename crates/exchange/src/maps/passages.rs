//! The ways through a town's buildings: archways, and passages to courtyards.

use glam::DVec2;
use sandtable_model::counted;
use sandtable_planner::Point;
use sandtable_planner::geometry::{Polygons, nearest_on};
use sandtable_site::bounds;

use super::Report;
use super::buildings::Footprint;
use super::shapes::{self, Area};

const PASSAGE_M: f64 = 2.5;

/// Cuts the archways out of the buildings, and a passage to each courtyard that then has none. A space that
/// walls enclose would count as a room with a roof.
pub(super) fn opened(
    footprints: &[Footprint],
    all_archways: &[Area],
    report: &mut Report,
) -> Vec<Footprint> {
    let outlines = Polygons::new(footprints.iter().map(|it| &it.area[0][..]));
    let boxes: Vec<[DVec2; 2]> =
        all_archways.iter().map(|area| bounds(area[0].iter().copied())).collect();
    let (mut opened, mut passages) = (Vec::new(), 0);
    for Footprint { area, floors } in footprints {
        let [least, greatest] = bounds(area[0].iter().copied());
        let near = all_archways
            .iter()
            .zip(&boxes)
            .filter(|(_, [from, to])| from.cmple(greatest).all() && to.cmpge(least).all());
        let archways: Vec<Area> = near.map(|(archway, _)| archway.clone()).collect();
        for part in
            if archways.is_empty() { vec![area.clone()] } else { shapes::without(area, &archways) }
        {
            let ways =
                part[1..].iter().filter_map(|courtyard| way_out(courtyard, &part[0], &outlines));
            let cuts: Vec<Area> = ways
                .inspect(|_| passages += 1)
                .flat_map(|way| shapes::band(&prolonged(way), PASSAGE_M))
                .collect();
            let parts = if cuts.is_empty() { vec![part] } else { shapes::without(&part, &cuts) };
            opened.extend(parts.into_iter().map(|area| Footprint { area, floors: *floors }));
        }
    }
    if !all_archways.is_empty() {
        report.note("Its archways are open to the sky.");
    }
    if passages > 0 {
        report.note(format!("The passages into {} are made up.", counted(passages, "courtyard")));
    }
    opened
}

/// A line that goes a little further at both ends, so that it cuts clean through a wall on which it ends.
pub(super) fn prolonged(mut line: Vec<Point>) -> Vec<Point> {
    let last = line.len() - 1;
    for [end, before] in [[0, 1], [last, last - 1]] {
        let (at, from) = (DVec2::from(line[end]), DVec2::from(line[before]));
        line[end] = (at + (at - from).normalize_or_zero() * 0.5).into();
    }
    line
}

/// The shortest way from the middle of a side of a courtyard, through its building, to open ground.
fn way_out(courtyard: &[Point], outline: &[Point], buildings: &Polygons) -> Option<Vec<Point>> {
    let sides = |ring: &[Point]| {
        (0..ring.len())
            .map(|nth| [ring[nth], ring[(nth + 1) % ring.len()]].map(DVec2::from))
            .collect::<Vec<_>>()
    };
    let (outer, mut inner) = (sides(outline), sides(courtyard));
    inner.sort_by(|a, b| b[0].distance(b[1]).total_cmp(&a[0].distance(a[1])));
    let starts = inner.iter().take(8).map(|[from, to]| from.midpoint(*to));
    let ways =
        starts.flat_map(|start| outer.iter().map(move |side| [start, nearest_on(*side, start)]));
    let is_open = |[start, end]: &[DVec2; 2]| {
        buildings.at(*end + (*end - *start).normalize_or_zero() * 1.5).next().is_none()
    };
    ways.filter(is_open)
        .min_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))
        .map(|way| way.map(Point::from).into())
}
