//! GeoJSON whose properties are OpenStreetMap's tags, or that has only outlines and lines.

use std::collections::BTreeMap;

use geojson::{GeoJson, GeometryValue, Position};
use sandtable_planner::Point;
use serde_json::{Map, Value};

use super::Report;
use super::features::{Feature, Features, OSM_CREDIT, Shape};
use super::reading::{Refusal, damaged, json};

type Tags = BTreeMap<String, String>;

pub(super) fn read(text: &str) -> Result<Features, Refusal> {
    let (features, members) = match json::<GeoJson>(text)? {
        GeoJson::FeatureCollection(all) => (all.features, all.foreign_members.unwrap_or_default()),
        GeoJson::Feature(feature) => (vec![feature], Map::new()),
        GeoJson::Geometry(geometry) => (vec![geometry.into()], Map::new()),
    };
    let (mut all, mut report, mut is_from_osm) = (Vec::new(), Report::default(), false);
    for (feature, nth) in features.into_iter().zip(1..) {
        let tags = tags_of(&feature.properties.unwrap_or_default());
        is_from_osm |=
            ["@id", "osm_id", "osm_way_id", "osmid"].iter().any(|key| tags.contains_key(*key));
        let Some(geometry) = feature.geometry else {
            report.leave_out("features with no geometry");
            continue;
        };
        let shapes = shapes_of(&geometry.value).ok_or_else(|| {
            damaged(format!("feature {nth} has a position that is not two numbers"))
        })?;
        all.extend(shapes.into_iter().map(|shape| Feature { shape, tags: tags.clone() }));
    }
    if all.iter().all(|feature| {
        feature.title().is_none() || feature.title().is_some_and(|it| it.starts_with("type="))
    }) {
        report.note("It has none of OpenStreetMap's tags, so words such as water or wall were sought in its properties. A polygon with none became a building, and a line a road.");
        all.iter_mut().filter(|it| !matches!(it.shape, Shape::Point(_))).for_each(guess_a_tag);
    }

    let told = ["copyright", "attribution", "credit", "license", "licence"]
        .iter()
        .find_map(|key| members.get(*key)?.as_str());
    let credit = told.unwrap_or(if is_from_osm { OSM_CREDIT } else { "" }).to_owned();
    let crs = members.get("crs").map(Value::to_string).unwrap_or_default();
    let points = || all.iter().flat_map(|feature| feature.shape.points());
    let unit_m = match points().find(|point| point.x.abs() > 180.0 || point.y.abs() > 90.0) {
        // Web Mercator stretches distances away from the equator.
        Some(point) if crs.contains("3857") || crs.contains("900913") => {
            Some(1.0 / libm::cosh(point.y / 6_378_137.0))
        }
        Some(_) => Some(1.0),
        None => None,
    };
    unit_m.iter().for_each(|_| report.note("Its coordinates are not longitudes and latitudes, so they were taken as already projected."));
    Ok(Features { all, bounds: None, unit_m, may_be_projected: true, credit, report })
}

/// Gives a feature the tag that a word among its properties suggests, or else that its shape does.
fn guess_a_tag(feature: &mut Feature) {
    let by_a_word = feature.tags.iter().filter(|(key, _)| *key != "name").find_map(|(_, value)| {
        Some(match value.to_lowercase().as_str() {
            "water" | "lake" | "pond" | "river" => ("waterway", "river"),
            "wood" | "woods" | "forest" => ("natural", "wood"),
            "wall" => ("barrier", "wall"),
            "fence" => ("barrier", "fence"),
            "road" | "street" => ("highway", "road"),
            _ => return None,
        })
    });
    let by_shape =
        if let Shape::Area(_) = feature.shape { ("building", "yes") } else { ("highway", "road") };
    let (key, value) = by_a_word.unwrap_or(by_shape);
    feature.tags.insert(key.to_owned(), value.to_owned());
}

/// Some converters keep the tags in an object of their own.
fn tags_of(properties: &Map<String, Value>) -> Tags {
    let nested = properties.get("tags").and_then(Value::as_object).into_iter().flatten();
    let tag = |(key, value): (&String, &Value)| match value {
        Value::String(text) => Some((key.to_lowercase(), text.clone())),
        Value::Number(_) | Value::Bool(_) => Some((key.to_lowercase(), value.to_string())),
        _ => None,
    };
    // ogr2ogr and QGIS write the less usual ones as `"key"=>"value",…`.
    let others =
        properties.get("other_tags").and_then(Value::as_str).unwrap_or_default().split("\",\"");
    let others = others.filter_map(|pair| pair.split_once("\"=>\""));
    let others = others
        .map(|(key, value)| (key.trim_matches('"').to_owned(), value.trim_matches('"').to_owned()));
    others.chain(properties.iter().chain(nested).filter_map(tag)).collect()
}

fn shapes_of(geometry: &GeometryValue) -> Option<Vec<Shape>> {
    let point = |position: &Position| position.as_slice().first_chunk::<2>().copied();
    let line =
        |positions: &Vec<Position>| positions.iter().map(point).collect::<Option<Vec<Point>>>();
    let area =
        |rings: &Vec<Vec<Position>>| rings.iter().map(line).collect::<Option<_>>().map(Shape::Area);
    match geometry {
        GeometryValue::Point { coordinates } => Some(vec![Shape::Point(point(coordinates)?)]),
        GeometryValue::MultiPoint { coordinates } => {
            coordinates.iter().map(|it| point(it).map(Shape::Point)).collect()
        }
        GeometryValue::LineString { coordinates } => Some(vec![Shape::Line(line(coordinates)?)]),
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.iter().map(|it| line(it).map(Shape::Line)).collect()
        }
        GeometryValue::Polygon { coordinates } => Some(vec![area(coordinates)?]),
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().map(area).collect(),
        GeometryValue::GeometryCollection { geometries } => {
            let all: Option<Vec<Vec<Shape>>> =
                geometries.iter().map(|it| shapes_of(&it.value)).collect();
            Some(all?.into_iter().flatten().collect())
        }
    }
}
