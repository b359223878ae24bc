//! Makes a map of tagged shapes: roads, ground, water, woods and walls. Buildings have a module of their own.

use glam::DVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_model::Map;
use sandtable_model::limits::{grouped, items};
use sandtable_model::map::{Ground, Marker, Material, Obstacle, Surface, Tree, Wall};
use sandtable_planner::geometry::{
    LineIndex, Polygons, crossing_of, nearest_on, share_along, signed_area,
};
use sandtable_planner::{Point, Subject};
use sandtable_site::{Numbers, Site, bounds, on_floor, spot_of};

use super::buildings::{self, Footprint};
use super::features::{Feature, Features, Kind, Shape, metres_to_a_degree};
use super::passages::{opened, prolonged};
use super::reading::{Refusal, TAKE_LESS, refuse, too_many};
use super::shapes::{self, Area, Names};
use super::{FIRST_SEED, Imported, Report, Request, WIDEST_M, sea};

/// With no bounds in the file, the map reaches this far beyond all that is on it.
const MARGIN_M: f64 = 10.0;
/// A road is cut into pieces of this many points, as a long winding outline is slow to search.
const POINTS_TO_A_PIECE: usize = 12;
const GATE_M: f64 = 1.5;
const BETWEEN_TREES_M: f64 = 8.0;
const MOST_TREES: f64 = 40_000.0;

/// A map as it is built up. The lists are drawn on it at the end, each over the one before.
#[derive(Default)]
struct Town {
    map: Map,
    report: Report,
    extent: [DVec2; 2],
    grounds: Vec<(Surface, Area)>,
    streams: Vec<(Surface, Area)>,
    ways: Vec<(Surface, Area)>,
    /// The middle lines of the ways, each with its width.
    middles: Vec<([Point; 2], f64)>,
    /// The ways through buildings.
    archways: Vec<Area>,
    deep_water: Vec<Area>,
    coasts: Vec<Vec<Point>>,
    /// What stands in for the sea if the coasts do not divide the map.
    coastal_strips: Vec<Area>,
    woods: Vec<Area>,
    barriers: Vec<(Vec<Point>, Wall)>,
    gates: Vec<DVec2>,
    entrances: Vec<DVec2>,
    footprints: Vec<Footprint>,
    names: Names,
}

pub(super) fn build(features: Features, request: Request) -> Result<Imported, Refusal> {
    let Features { all, bounds: stated, unit_m, may_be_projected, credit, mut report } = features;
    let mut known: Vec<(Kind, Feature)> = Vec::new();
    for feature in all {
        match feature.kind() {
            Some(kind) => known.push((kind, feature)),
            None if feature.tag("tunnel").is_empty() => {
                report.leave_out(feature.title().unwrap_or("things with other tags".to_owned()))
            }
            None => report.leave_out("tunnels"),
        }
    }
    let buildings = known.iter().filter(|(kind, _)| matches!(kind, Kind::Building { .. })).count();
    if known.iter().all(|(_, feature)| feature.shape.points().next().is_none()) {
        return refuse(
            "it has no building, road, water, wood or wall",
            "Check that it covers the right area, with its tags.",
        );
    } else if buildings > items("obstacles") {
        return Err(too_many("buildings", buildings, items("obstacles")));
    }
    let corners = stated
        .unwrap_or_else(|| bounds(known.iter().flat_map(|(_, feature)| feature.shape.points())));
    let origin = request.origin().map_or(corners[0], DVec2::from);
    let scale = request.options.scale.filter(|_| may_be_projected).or(unit_m);
    let factors = scale.map_or_else(|| metres_to_a_degree(origin.y), DVec2::splat);
    let to_metres = |point: DVec2| (point - origin) * factors;
    let margin_m = if stated.is_some() { 0.0 } else { MARGIN_M };
    let extent = [to_metres(corners[0]) - margin_m, to_metres(corners[1]) + margin_m];
    // A building on the edge is kept whole, and all else must reach the edge that this makes.
    let is_within = |point: DVec2| point.clamp(extent[0], extent[1]) == point;
    let buildings = known.iter().filter(|(kind, it)| {
        matches!(kind, Kind::Building { .. }) && it.shape.points().map(to_metres).any(is_within)
    });
    let [least, greatest] =
        bounds(buildings.flat_map(|(_, it)| it.shape.points().map(to_metres)).chain(extent));
    let extent = [(least + 0.01).floor(), (greatest - 0.01).ceil()];
    let across_m = (extent[1] - extent[0]).max(extent[0].abs()).max_element();
    if across_m > WIDEST_M {
        return refuse(
            format!(
                "it is {:.0} km across, and the most is {} km",
                across_m / 1_000.0,
                WIDEST_M / 1_000.0
            ),
            if unit_m.is_some() {
                TAKE_LESS
            } else {
                "Import a smaller part. If its coordinates are not degrees, give the scale."
            },
        );
    }

    let mut town = Town { report, extent, ..Town::default() };
    for (kind, mut feature) in known {
        feature.shape.project(to_metres);
        town.add(kind, &feature);
    }
    let seed = request.options.seed.unwrap_or(FIRST_SEED);
    let uses_the_seed = !town.footprints.is_empty() || !town.woods.is_empty();
    town.fill_the_sea();
    town.lay_the_ground();
    town.raise_the_barriers();
    let footprints = opened(&town.footprints, &town.archways, &mut town.report);
    buildings::add(
        &mut town.map,
        &mut town.report,
        footprints,
        &town.entrances,
        &town.middles,
        seed,
    );
    town.map.extent = Some(extent.map(spot_of).into());
    town.plant_the_woods(seed);
    let made_up = if town.map.doors.is_empty() { "" } else { "Interiors are made up" };
    town.map.credit = [credit.trim_end_matches('.'), made_up]
        .into_iter()
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join(". ");
    let (map, notes, scale) =
        (town.map, town.report.sentences(), scale.map(|scale| ("unit", scale)));
    Ok(Imported {
        map,
        notes,
        scale,
        uses_the_seed,
        origin: Some(origin.into()),
        ..Imported::default()
    })
}

impl Town {
    fn is_on_the_map(&self, point: DVec2) -> bool {
        point.clamp(self.extent[0], self.extent[1]) == point
    }

    fn add(&mut self, kind: Kind, feature: &Feature) {
        let (shape, extent) = (&feature.shape, self.extent);
        let lines = || {
            shape
                .lines()
                .iter()
                .filter(|line| line.len() > 1)
                .flat_map(|line| shapes::lines_within(line, extent))
        };
        let bands = |width_m: f64| -> Vec<Area> {
            let pieces = |line: Vec<Point>| {
                let starts = (0..line.len() - 1).step_by(POINTS_TO_A_PIECE);
                starts
                    .flat_map(|start| {
                        shapes::band(
                            &line[start..line.len().min(start + POINTS_TO_A_PIECE + 1)],
                            width_m,
                        )
                    })
                    .collect::<Vec<_>>()
            };
            lines().flat_map(pieces).flat_map(|band| shapes::areas_within(&band, extent)).collect()
        };
        // A road or a stream that ends where it began is still a line, unless it says otherwise.
        let is_a_deck = !feature.tag("man_made").is_empty() && shape.area().is_some();
        let is_a_line =
            matches!(shape, Shape::Line(_)) && feature.tag("area").is_empty() && !is_a_deck;
        let is_a_band = is_a_line
            && (matches!(kind, Kind::Way(..))
                || ["river", "canal", "stream", "ditch", "drain"]
                    .contains(&feature.tag("waterway")));
        let areas = shape.area().map(|rings| shapes::areas_within(&rings, extent));
        match (kind, shape, areas) {
            (_, Shape::Point(point), _) if !self.is_on_the_map((*point).into()) => {
                self.report.leave_out("points beyond the bounds")
            }
            (Kind::Entrance, &Shape::Point(point), _) => self.entrances.push(point.into()),
            (Kind::Gate, &Shape::Point(point), _) => self.gates.push(point.into()),
            (Kind::Tree, &Shape::Point(point), _) => {
                self.map.trees.push(Tree { at: spot_of(point.into()), height: None })
            }
            (Kind::Marker, &Shape::Point(point), _) => self.map.markers.push(Marker {
                name: self.names.like(feature.tag("name")),
                at: spot_of(point.into()).into(),
            }),
            (Kind::Way(surface, width_m), ..) if is_a_band => {
                self.ways.extend(bands(width_m).into_iter().map(|band| (surface, band)));
                self.archways.extend(
                    feature
                        .is_an_archway()
                        .then(|| lines().flat_map(|line| shapes::band(&prolonged(line), width_m)))
                        .into_iter()
                        .flatten(),
                );
                self.middles.extend(lines().flat_map(|line| {
                    line.windows(2).map(|pair| ([pair[0], pair[1]], width_m)).collect::<Vec<_>>()
                }));
            }
            (Kind::Ground(surface, width_m), ..) if is_a_band => {
                self.streams.extend(bands(width_m).into_iter().map(|band| (surface, band)))
            }
            (Kind::DeepWater(width_m), ..) if feature.tag("natural") == "coastline" => {
                self.coasts.extend(lines());
                self.coastal_strips.extend(bands(width_m));
            }
            (Kind::DeepWater(width_m), ..) if is_a_band => self.deep_water.extend(bands(width_m)),
            (Kind::Barrier(material, height_m), ..) => {
                self.barriers.extend(lines().map(|line| {
                    (line, Wall { height: Some(height_m), material, ..Wall::default() })
                }))
            }
            (Kind::TreeRow, ..) => {
                for pair in lines().flat_map(|line| {
                    line.windows(2)
                        .map(|pair| [pair[0], pair[1]].map(DVec2::from))
                        .collect::<Vec<_>>()
                }) {
                    let count = (pair[0].distance(pair[1]) / BETWEEN_TREES_M).ceil();
                    let places =
                        (0..count as u32).map(|nth| pair[0].lerp(pair[1], f64::from(nth) / count));
                    self.map.trees.extend(places.map(|at| Tree { at: spot_of(at), height: None }));
                }
            }
            (_, _, Some(areas)) if areas.is_empty() => {
                self.report.leave_out("areas beyond the bounds, or of no size")
            }
            (Kind::Building { floors }, _, Some(areas)) => {
                self.footprints.extend(areas.into_iter().map(|area| Footprint { area, floors }))
            }
            (Kind::Way(surface, _), _, Some(areas)) => {
                self.ways.extend(areas.into_iter().map(|area| (surface, area)))
            }
            (Kind::Ground(surface, _), _, Some(areas)) => {
                self.grounds.extend(areas.into_iter().map(|area| (surface, area)))
            }
            (Kind::DeepWater(_), _, Some(areas)) => self.deep_water.extend(areas),
            (Kind::Wood, _, Some(areas)) => {
                self.grounds.extend(areas.iter().map(|area| (Surface::Brush, area.clone())));
                self.woods.extend(areas);
            }
            _ => self.report.leave_out("areas whose outlines are not closed"),
        }
    }

    fn fill_the_sea(&mut self) {
        if self.coasts.is_empty() {
            return;
        }
        let mut sea = sea::areas(&self.coasts, self.extent);
        if sea.is_empty() {
            self.report
                .note("Its coastline has gaps, so the sea is only a strip along it.".to_owned());
            sea.append(&mut self.coastal_strips);
        }
        self.deep_water.extend(sea);
    }

    /// Small patches lie over large ones, streams over those, and roads over all. A road over deep water is a bridge, and no building has water in it.
    fn lay_the_ground(&mut self) {
        self.grounds.sort_by(|a, b| signed_area(&b.1[0]).total_cmp(&signed_area(&a.1[0])));
        self.ways.sort_by_key(|(surface, _)| *surface == Surface::Road);
        let all = self.grounds.iter().chain(&self.streams).chain(&self.ways);
        self.map.grounds.extend(all.map(|(surface, area)| Ground {
            surface: *surface,
            outline: shapes::outline(area),
            floor: 0,
        }));
        let dry: Vec<&Area> = self
            .ways
            .iter()
            .map(|it| &it.1)
            .chain(self.footprints.iter().map(|it| &it.area))
            .collect();
        let boxes: Vec<[DVec2; 2]> =
            dry.iter().map(|area| bounds(area[0].iter().copied())).collect();
        for water in &self.deep_water {
            let [least, greatest] = bounds(water[0].iter().copied());
            let near = dry
                .iter()
                .zip(&boxes)
                .filter(|(_, [from, to])| from.cmple(greatest).all() && to.cmpge(least).all());
            let parts = shapes::without(water, &near.map(|(area, _)| Area::clone(area)).collect());
            let obstacle = |part: &Area| Obstacle {
                outline: shapes::outline(part),
                height: 0.0,
                floor: 0,
                material: Material::default(),
            };
            self.map.obstacles.extend(parts.iter().map(obstacle));
        }
    }

    /// Leaves a gap at each gate, and wherever a way crosses.
    fn raise_the_barriers(&mut self) {
        let ways = LineIndex::new(self.middles.iter().map(|it| it.0), 0.1);
        let gates = LineIndex::new(self.gates.iter().map(|gate| [gate.to_array(); 2]), 0.5);
        for (line, like) in &self.barriers {
            for side @ [from, to] in line.windows(2).map(|pair| [pair[0], pair[1]].map(DVec2::from))
            {
                let crossings = ways.near(side).into_iter().map(|way| self.middles[way]);
                // A way that shares a node with the barrier crosses it at the very end of a side.
                let longer = [from.lerp(to, -1e-6), from.lerp(to, 1.0 + 1e-6)];
                let crossings = crossings.filter_map(|(middle, width_m)| {
                    Some((crossing_of(longer, middle.map(DVec2::from))?, width_m))
                });
                let gates = gates
                    .near(side)
                    .into_iter()
                    .map(|gate| self.gates[gate])
                    .filter(|gate| nearest_on(side, *gate).distance(*gate) < 0.5);
                let mut gaps: Vec<(f64, f64)> =
                    crossings.chain(gates.map(|gate| (share_along(side, gate), GATE_M))).collect();
                gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
                let mut reached = 0.0;
                for (share, width_m) in gaps.into_iter().chain([(1.0, 0.0)]) {
                    let half = width_m / 2.0 / from.distance(to);
                    if share - half > reached {
                        self.map.walls.extend(shapes::walls_along(
                            &[reached, share - half].map(|it| from.lerp(to, it)),
                            like,
                        ));
                    }
                    reached = (share + half).max(reached);
                }
            }
        }
    }

    /// Plants trees on a shaken lattice, wherever a wood's ground is still bare.
    fn plant_the_woods(&mut self, seed: u64) {
        let area_m2: f64 = self.woods.iter().map(|wood| signed_area(&wood[0])).sum();
        let Some(site) = (area_m2 > 0.0)
            .then(|| Site::new("", &self.map, &Numbers::default()))
            .and_then(Result::ok)
        else {
            return;
        };
        let (spacing_m, rng, before) = (
            (area_m2 / MOST_TREES).sqrt().max(BETWEEN_TREES_M),
            &mut Pcg32::seed_from_u64(seed),
            self.map.trees.len(),
        );
        let outlines = shapes::outlines(&self.woods);
        let woods = Polygons::new(outlines.iter().map(Vec::as_slice));
        for (index, outline) in outlines.iter().enumerate() {
            let [first, last] = bounds(outline.iter().copied())
                .map(|corner| (corner / spacing_m).floor().to_array().map(|it| it as i32));
            for square in (first[1]..=last[1]).flat_map(|row| {
                (first[0]..=last[0]).map(move |column| DVec2::new(column.into(), row.into()))
            }) {
                let at = ((square + DVec2::from([(); 2].map(|()| rng.random_range(0.15..0.85))))
                    * spacing_m
                    * 10.0)
                    .round()
                    / 10.0;
                let is_bare = |place| {
                    site.surface_at(place) == Surface::Brush
                        && site.terrain.room_at(place).is_none()
                        && site.terrain.check_footing(place, Subject::Goal).is_ok()
                };
                if woods.at(at).min() == Some(index)
                    && [DVec2::ZERO, DVec2::ONE, DVec2::NEG_ONE]
                        .iter()
                        .all(|by| is_bare(on_floor(0, at + by)))
                {
                    self.map.trees.push(Tree { at: spot_of(at), height: None });
                }
            }
        }
        self.report.note(format!(
            "The places of {} trees in its woods are made up.",
            grouped(self.map.trees.len() - before)
        ));
    }
}
