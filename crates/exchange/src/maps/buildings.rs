//! Gives the outlines of a town's buildings their insides.

use std::collections::BTreeSet;

use glam::DVec2;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use sandtable_model::limits::items;
use sandtable_model::map::{Material, Obstacle};
use sandtable_model::{Map, counted};
use sandtable_planner::geometry::{LineIndex, Polygons, nearest_on, signed_area};
use sandtable_planner::{FLOOR_HEIGHT_M, Point};
use sandtable_site::generation::Shell;
use sandtable_site::{bounds, spot_of};

use super::Report;
use super::shapes::{self, Area};

const USUAL_FLOORS: f64 = 2.0;
const MOST_FLOORS: f64 = 4.0;
/// A building that is smaller than this has no room in it.
const LEAST_M2: f64 = 6.0;
/// The share of a map's limits that insides may take. The rest is left to the author.
const SHARE_OF_THE_LIMITS: f64 = 0.9;
/// A front door faces the nearest way that is within about this distance.
const STREET_M: f64 = 40.0;

pub(super) struct Footprint {
    pub area: Area,
    pub floors: Option<f64>,
}

impl Footprint {
    fn middle(&self) -> DVec2 {
        self.area[0].iter().copied().map(DVec2::from).sum::<DVec2>() / self.area[0].len() as f64
    }

    fn floors(&self) -> f64 {
        self.floors.unwrap_or(USUAL_FLOORS).round().max(1.0)
    }

    fn as_a_block(&self) -> Obstacle {
        Obstacle {
            outline: shapes::outline(&self.area),
            height: self.floors() * FLOOR_HEIGHT_M,
            floor: 0,
            material: Material::Brick,
        }
    }
}

/// Adds buildings to a map. Those nearest the middle get insides, for as long as the map has room for their parts.
pub(super) fn add(
    map: &mut Map,
    report: &mut Report,
    mut all: Vec<Footprint>,
    entrances: &[DVec2],
    ways: &[([Point; 2], f64)],
    seed: u64,
) {
    let [least, greatest] = bounds(all.iter().map(Footprint::middle));
    all.sort_by_cached_key(|it| it.middle().distance(least.midpoint(greatest)).to_bits());
    let outlines = Polygons::new(all.iter().map(|it| &it.area[0][..]));
    let streets = LineIndex::new(ways.iter().map(|it| it.0), STREET_M);
    let known_entrances = LineIndex::new(entrances.iter().map(|it| [it.to_array(); 2]), 0.5);
    let [mut built, mut solid, mut lowered, mut known_doors] = [0; 4];
    for (index, footprint) in all.iter().enumerate() {
        let (mut outline, middle): (Vec<DVec2>, _) = (
            footprint.area[0].iter().map(|it| spot_of((*it).into()).into()).collect(),
            footprint.middle(),
        );
        outline.dedup_by(|corner, before| corner.distance(*before) < 0.01);
        let area_m2 = signed_area(&footprint.area[0]);
        let is_larger = |other: usize| (signed_area(&all[other].area[0]), other) > (area_m2, index);
        let is_within = |other: usize| {
            is_larger(other)
                && outline.iter().all(|corner| {
                    outlines.at(corner.move_towards(middle, 0.2)).any(|it| it == other)
                })
        };
        if outlines.at(middle).any(is_within) {
            report.leave_out("buildings within others");
            continue;
        }
        let counts = [
            ("walls", map.walls.len() + outline.len() * MOST_FLOORS as usize),
            ("doors", map.doors.len()),
            ("windows", map.windows.len()),
        ];
        let has_room = counts
            .iter()
            .all(|(list, count)| (*count as f64) < items(list) as f64 * SHARE_OF_THE_LIMITS);
        if area_m2 < LEAST_M2 || !has_room {
            map.obstacles.push(footprint.as_a_block());
            solid += 1;
            continue;
        }
        let sides =
            || (0..outline.len()).map(|side| [outline[side], outline[(side + 1) % outline.len()]]);
        let on_a_side = |side: [DVec2; 2]| {
            known_entrances
                .near(side)
                .into_iter()
                .filter(move |it| nearest_on(side, entrances[*it]).distance(entrances[*it]) < 0.3)
        };
        let own: Vec<DVec2> = sides()
            .flat_map(on_a_side)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(|it| entrances[it])
            .collect();
        let streets =
            streets.near([middle; 2]).into_iter().map(|way| nearest_on(ways[way].0, middle));
        let shell = Shell {
            outline: &outline,
            floors: footprint.floors().min(MOST_FLOORS) as u8,
            entrances: &own,
            street: streets.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))),
            is_open: &|point| outlines.at(point).next().is_none(),
            room_m2: 14.0..32.0,
        };
        // By its place, so that a building keeps its inside when others are added or removed.
        let stream = middle
            .round()
            .to_array()
            .iter()
            .fold(0_u64, |sum, it| sum.wrapping_mul(1_000_003).wrapping_add(*it as i64 as u64));
        known_doors +=
            shell.build(&mut Pcg32::seed_from_u64(seed ^ stream.rotate_left(20)), map).known_doors;
        footprint.area[1..].iter().for_each(|_| {
            report.leave_out("courtyards with no way to open ground, which are built over")
        });
        (built, lowered) = (built + 1, lowered + usize::from(footprint.floors() > MOST_FLOORS));
    }
    // Neighbours in a terrace both have the wall between them.
    let mut walls = BTreeSet::new();
    map.walls.retain(|wall| {
        let ends = [wall.from, wall.to].map(|(x, y)| [x, y].map(f64::to_bits));
        DVec2::from(wall.from).distance(wall.to.into()) > 0.002
            && walls.insert((
                wall.floor,
                wall.height.is_some(),
                ends[0].min(ends[1]),
                ends[0].max(ends[1]),
            ))
    });
    if built > 0 {
        map.help = format!(
            "The doors, windows, rooms and stairs of its buildings are made up, from seed {seed}."
        );
        report.note(format!(
            "The doors, windows, rooms and stairs of {} are made up, from seed {seed}. The file gave {}.",
            counted(built, "building"),
            counted(known_doors, "entrance")
        ));
    }
    if lowered > 0 {
        report.note(format!(
            "Only the first {MOST_FLOORS} floors were built of {}.",
            counted(lowered, "taller building")
        ));
    }
    if solid > 0 {
        report.note(format!("{} became solid, for being very small or because the map has no room for more insides.", counted(solid, "building")));
    }
}
