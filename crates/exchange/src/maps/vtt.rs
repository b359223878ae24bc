//! Universal VTT floor plans, as Dungeondraft and others write them.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec2;
use sandtable_model::map::{
    Door, DoorState, Lamp, Material, Obstacle, Outline, Picture, Wall, Window,
};
use sandtable_model::{Map, counted};
use sandtable_site::{Numbers, Site, bounds, spot_of};
use serde::Deserialize;

use super::reading::{Refusal, json};
use super::shapes::walls_along;
use super::{Imported, Report, Request};

/// A square is five feet across in most games.
const SQUARE_M: f64 = 1.524;
const OBJECT_HEIGHT_M: f64 = 2.0;
/// The map reaches this far beyond the plan, so that there is room to walk round it.
const MARGIN_M: f64 = 5.0;

#[derive(Deserialize)]
struct Plan {
    resolution: Resolution,
    #[serde(default)]
    line_of_sight: Vec<Vec<Place>>,
    #[serde(default)]
    objects_line_of_sight: Vec<Vec<Place>>,
    #[serde(default)]
    portals: Vec<Portal>,
    #[serde(default)]
    lights: Vec<Light>,
    image: Option<String>,
}

/// A point in squares, with `y` downward.
#[derive(Clone, Copy, Default, Deserialize)]
struct Place {
    x: f64,
    y: f64,
}

#[derive(Deserialize)]
struct Resolution {
    #[serde(default)]
    map_origin: Place,
    map_size: Place,
}

#[derive(Deserialize)]
struct Portal {
    bounds: [Place; 2],
    closed: Option<bool>,
}

#[derive(Deserialize)]
struct Light {
    position: Place,
    range: f64,
}

pub(super) fn read(text: &str, request: Request) -> Result<Imported, Refusal> {
    let (plan, scale) = (json::<Plan>(text)?, request.options.scale.unwrap_or(SQUARE_M));
    let Resolution { map_origin: corner, map_size: size } = plan.resolution;
    let south_west = Place { x: corner.x, y: corner.y + size.y };
    let origin = request.origin().unwrap_or((south_west.x, south_west.y));
    let placed = |place: Place| DVec2::new(place.x - origin.0, origin.1 - place.y) * scale;
    let line_of = |places: &[Place]| places.iter().copied().map(placed).collect::<Vec<_>>();

    let (mut map, mut report) = (Map::default(), Report::default());
    map.walls.extend(
        plan.line_of_sight.iter().flat_map(|line| walls_along(&line_of(line), &Wall::default())),
    );
    for line in plan.objects_line_of_sight.iter().map(|line| line_of(line)) {
        match &line[..] {
            [first, corners @ .., last] if corners.len() >= 2 && first.distance(*last) < 0.1 => {
                let outline = Outline(line[1..].iter().copied().map(spot_of).collect());
                map.obstacles.push(Obstacle {
                    outline,
                    height: OBJECT_HEIGHT_M,
                    floor: 0,
                    material: Material::Wood,
                });
            }
            _ => map.walls.extend(walls_along(
                &line,
                &Wall { height: Some(OBJECT_HEIGHT_M), ..Wall::default() },
            )),
        }
    }
    for portal in &plan.portals {
        // The plan leaves a gap in the wall, and a door needs a wall to lie on.
        let Some(wall @ Wall { from, to, .. }) =
            walls_along(&line_of(&portal.bounds), &Wall::default()).pop()
        else {
            report.leave_out("portals of no width");
            continue;
        };
        let state = if portal.closed == Some(false) { DoorState::Open } else { DoorState::Shut };
        map.walls.push(wall);
        map.doors.push(Door { from, to, state, ..Door::default() });
    }
    make_windows(&mut map, &mut report);
    let lights = plan.lights.iter().filter(|light| light.range > 0.0);
    map.lamps.extend(lights.map(|light| Lamp {
        at: spot_of(placed(light.position)).into(),
        radius: (light.range * scale * 100.0).round() / 100.0,
        ..Lamp::default()
    }));

    let picture = plan.image.as_deref().filter(|image| !image.is_empty()).and_then(|image| {
        let picture = picture_of(image);
        picture.is_none().then(|| report.leave_out("a picture that cannot be read"));
        picture
    });
    let (at, width) = (spot_of(placed(south_west)), spot_of(DVec2::X * size.x * scale).0);
    map.pictures.extend(picture.iter().map(|_| Picture {
        file: String::new(),
        at,
        width,
        floor: 0,
    }));
    let corners = [south_west, Place { x: corner.x + size.x, y: corner.y }].map(placed);
    let [least, greatest] = bounds(map.spots().map(DVec2::from).chain(corners));
    map.extent = Some((spot_of(least - MARGIN_M), spot_of(greatest + MARGIN_M)));
    Ok(Imported {
        map,
        picture,
        notes: report.sentences(),
        scale: Some(("square", scale)),
        origin: Some(origin),
        ..Imported::default()
    })
}

/// The format has no windows, and its writers give one as an open portal. So those in outer walls become windows.
fn make_windows(map: &mut Map, report: &mut Report) {
    let Ok(site) = Site::new("", map, &Numbers::default()) else { return };
    for (index, door) in std::mem::take(&mut map.doors).into_iter().enumerate() {
        match site.rooms_beside(index).map(|room| room.is_some()) {
            [one, other] if one != other && door.state == DoorState::Open => {
                map.windows.push(Window { from: door.from, to: door.to, ..Window::default() })
            }
            _ => map.doors.push(door),
        }
    }
    if !map.doors.is_empty() || !map.windows.is_empty() {
        report.note(format!(
            "The format does not tell doors from windows. Its open portals in outer walls became {}, and its other portals {}.",
            counted(map.windows.len(), "window"),
            counted(map.doors.len(), "door")
        ));
    }
}

fn picture_of(image: &str) -> Option<(&'static str, Vec<u8>)> {
    let bytes = BASE64_STANDARD.decode(image.rsplit(',').next()?.trim()).ok()?;
    let kinds: [(&str, &[u8]); 3] = [("png", b"\x89PNG"), ("jpg", b"\xff\xd8"), ("webp", b"RIFF")];
    kinds
        .into_iter()
        .find(|(_, start)| bytes.starts_with(start))
        .map(|(extension, _)| (extension, bytes))
}
