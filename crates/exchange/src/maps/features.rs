//! What OpenStreetMap and GeoJSON both come to: shapes with tags, and what those tags mean on a map.

use std::collections::BTreeMap;

use glam::DVec2;
use sandtable_model::map::{Material, Surface};
use sandtable_planner::Point;

use super::Report;
use super::shapes::Area;

pub(super) const OSM_CREDIT: &str = "© OpenStreetMap contributors, ODbL 1.0";
/// The keys that say what a thing is, the most telling first.
const KEYS: [&str; 14] = [
    "building", "highway", "waterway", "natural", "landuse", "barrier", "leisure", "railway",
    "amenity", "man_made", "power", "entrance", "shop", "type",
];

pub(super) struct Features {
    pub all: Vec<Feature>,
    /// The area that the file says it covers.
    pub bounds: Option<[DVec2; 2]>,
    /// The metres to a unit of its coordinates, unless they are longitudes and latitudes.
    pub unit_m: Option<f64>,
    /// Whether a scale that the author gives says that they are not.
    pub may_be_projected: bool,
    pub credit: String,
    pub report: Report,
}

pub(super) struct Feature {
    pub shape: Shape,
    pub tags: BTreeMap<String, String>,
}

pub(super) enum Shape {
    Point(Point),
    /// It may end where it began, and then its tags say whether it is an area.
    Line(Vec<Point>),
    Area(Area),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Building {
        floors: Option<f64>,
    },
    /// A way that people walk or drive on, with its width.
    Way(Surface, f64),
    /// An area of ground, or a stream of some width.
    Ground(Surface, f64),
    Wood,
    DeepWater(f64),
    Barrier(Material, f64),
    Gate,
    Entrance,
    Tree,
    TreeRow,
    Marker,
}

/// The metres to a degree of longitude and of latitude, on the WGS 84 ellipsoid.
pub(super) fn metres_to_a_degree(latitude: f64) -> DVec2 {
    const RADIUS_M: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
    let (sine, cosine) = libm::sincos(latitude.to_radians());
    let flattened = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
    DVec2::new(cosine, (1.0 - ECCENTRICITY_SQUARED) / flattened) * RADIUS_M / flattened.sqrt()
        * 1_f64.to_radians()
}

impl Shape {
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        let rings = match self {
            Self::Point(point) => vec![std::slice::from_ref(point)],
            Self::Line(line) => vec![&line[..]],
            Self::Area(rings) => rings.iter().map(Vec::as_slice).collect(),
        };
        rings.into_iter().flatten().copied().map(DVec2::from)
    }

    pub fn project(&mut self, to_metres: impl Fn(DVec2) -> DVec2) {
        let moved = |point: &mut Point| *point = to_metres((*point).into()).into();
        match self {
            Self::Point(point) => moved(point),
            Self::Line(line) => line.iter_mut().for_each(moved),
            Self::Area(rings) => rings.iter_mut().flatten().for_each(moved),
        }
    }

    pub fn area(&self) -> Option<Area> {
        match self {
            Self::Line(line) if line.len() > 3 && line.first() == line.last() => {
                Some(vec![line.clone()])
            }
            Self::Area(rings) => Some(rings.clone()),
            _ => None,
        }
    }

    /// The line itself, or an area's rings.
    pub fn lines(&self) -> &[Vec<Point>] {
        match self {
            Self::Point(_) => &[],
            Self::Line(line) => std::slice::from_ref(line),
            Self::Area(rings) => rings,
        }
    }
}

impl Feature {
    pub fn tag(&self, key: &str) -> &str {
        self.tags
            .get(key)
            .map(String::as_str)
            .filter(|value| !["no", "false"].contains(value))
            .unwrap_or_default()
    }

    /// A tag such as `3`, `4,5 m`, `20 ft` or `8'6"`, with a length in metres, if it is above 0 and no more than a limit.
    fn number(&self, key: &str, most: f64) -> Option<f64> {
        const FOOT_M: f64 = 0.3048;
        fn leading(text: &str) -> Option<(f64, &str)> {
            let end = text
                .find(|it: char| !it.is_ascii_digit() && !".,".contains(it))
                .unwrap_or(text.len());
            Some((text[..end].replace(',', ".").parse().ok()?, text[end..].trim()))
        }
        let (number, unit) = leading(self.tag(key).trim())?;
        let inches =
            ["'", "′", "’", "ft", "feet", "foot"].iter().find_map(|it| unit.strip_prefix(it));
        let metres = match (unit, inches) {
            (_, Some(rest)) => {
                (number + leading(rest.trim()).map_or(0.0, |(inches, _)| inches / 12.0)) * FOOT_M
            }
            ("in" | "\"", _) => number * FOOT_M / 12.0,
            ("cm", _) => number / 100.0,
            ("mm", _) => number / 1_000.0,
            _ => number,
        };
        Some(metres).filter(|it| *it > 0.0 && *it <= most)
    }

    /// Whether it is a way through a building.
    pub fn is_an_archway(&self) -> bool {
        self.tag("tunnel") == "building_passage"
    }

    /// The tag that says what it is, as in `landuse=retail`.
    pub fn title(&self) -> Option<String> {
        let key = KEYS.iter().find(|key| !self.tag(key).is_empty())?;
        Some(format!(
            "{key}={}",
            self.tag(key).chars().filter(|it| !it.is_control()).take(30).collect::<String>()
        ))
    }

    pub fn kind(&self) -> Option<Kind> {
        if let Shape::Point(_) = self.shape {
            return match (self.tag("natural"), self.tag("barrier")) {
                _ if !self.tag("entrance").is_empty()
                    || !self.tag("door").is_empty()
                    || self.tag("building") == "entrance" =>
                {
                    Some(Kind::Entrance)
                }
                ("tree", _) => Some(Kind::Tree),
                (
                    _,
                    "gate" | "entrance" | "stile" | "kissing_gate" | "lift_gate" | "swing_gate",
                ) => Some(Kind::Gate),
                _ => (!self.tag("name").is_empty()).then_some(Kind::Marker),
            };
        }
        if (!self.tag("tunnel").is_empty() && !self.is_an_archway())
            || self.tag("location") == "underground"
        {
            return None;
        }
        let width = |usual_m: f64| self.number("width", 200.0).unwrap_or(usual_m).max(0.5);
        let road = |usual_m| {
            Kind::Way(
                Surface::Road,
                width(self.number("lanes", 12.0).map_or(usual_m, |lanes| 1.0 + 3.0 * lanes)),
            )
        };
        let barrier = |material, usual_m| {
            Kind::Barrier(material, self.number("height", 50.0).unwrap_or(usual_m))
        };
        let kind = |key: &str| {
            Some(match (key, self.tag(key)) {
                (
                    _,
                    "" | "proposed" | "construction" | "roof" | "carport" | "corridor" | "platform"
                    | "elevator",
                ) => return None,
                ("building", "bungalow" | "garage" | "garages" | "shed" | "hut") => {
                    Kind::Building { floors: self.number("building:levels", 200.0).or(Some(1.0)) }
                }
                ("building", _) => Kind::Building {
                    floors: self
                        .number("building:levels", 200.0)
                        .or(self.number("height", 900.0).map(|it| it / 3.0)),
                },
                ("highway", "footway" | "pedestrian" | "cycleway" | "steps") => {
                    Kind::Way(Surface::Tile, width(1.8))
                }
                ("man_made", "pier" | "breakwater" | "groyne" | "quay") => {
                    Kind::Way(Surface::Tile, width(3.0))
                }
                ("highway", "path" | "bridleway") => Kind::Way(Surface::Earth, width(1.8)),
                ("railway", _) if !self.tag("bridge").is_empty() => {
                    Kind::Way(Surface::Earth, width(4.0))
                }
                ("highway", "service" | "track" | "living_street") => road(4.0),
                ("highway", "motorway" | "trunk" | "primary" | "secondary") => road(9.0),
                ("highway", _) => road(6.0),
                ("waterway", "stream" | "ditch" | "drain") => {
                    Kind::Ground(Surface::Water, width(2.0))
                }
                ("waterway", "river" | "canal" | "riverbank" | "dock")
                | ("natural", "water" | "coastline")
                | ("landuse", "reservoir" | "basin")
                | ("leisure", "swimming_pool") => Kind::DeepWater(width(10.0)),
                ("natural", "wood") | ("landuse", "forest" | "orchard") => Kind::Wood,
                ("natural", "tree_row") => Kind::TreeRow,
                ("natural", "scrub" | "heath") | ("landuse", "vineyard") => {
                    Kind::Ground(Surface::Brush, 0.0)
                }
                ("natural", "wetland" | "mud") => Kind::Ground(Surface::Mud, 0.0),
                ("natural", "sand" | "beach" | "shingle") => Kind::Ground(Surface::Sand, 0.0),
                ("natural", "grassland")
                | ("landuse", "grass" | "meadow" | "farmland" | "cemetery")
                | ("leisure", "park" | "garden" | "pitch") => Kind::Ground(Surface::Earth, 0.0),
                ("amenity", "parking") => Kind::Ground(Surface::Road, 0.0),
                ("barrier", "wall") => barrier(Material::Brick, 2.0),
                ("barrier", "city_wall") | ("natural", "cliff") => barrier(Material::Concrete, 5.0),
                ("barrier", "retaining_wall" | "guard_rail" | "jersey_barrier") => {
                    barrier(Material::Concrete, 1.0)
                }
                ("barrier", "fence") => barrier(Material::Wood, 1.2),
                ("barrier", "hedge") => barrier(Material::Wood, 1.5),
                ("barrier", "kerb") => barrier(Material::Concrete, 0.12),
                _ => return None,
            })
        };
        KEYS.into_iter().find_map(kind)
    }
}
