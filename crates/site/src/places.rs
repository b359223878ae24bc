//! Where a scenario's agents stand on a site.

use sandtable_model::Participant;
use sandtable_model::limits::MOST_AGENTS;
use sandtable_planner::{Position, Subject, Way};

use crate::{Planar, Site, position_of};

/// The distance between the members of a group.
const SPACING_M: f64 = 1.0;

/// Where an agent or the members of a group stand: in rings round its place, with no wall between.
/// There are fewer if there is no room for all.
pub fn places_of(site: &Site, participant: &Participant) -> Vec<Position> {
    let (middle, count) = (position_of(participant.at), participant.count.unwrap_or(1));
    if count > MOST_AGENTS || site.terrain.check_footing(middle, Subject::Start).is_err() {
        return Vec::new();
    }
    let reach = 2 * (count.isqrt() as i32 + 1) * i32::from(count > 1);
    let mut squares: Vec<[i32; 2]> =
        (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| [x, y])).collect();
    squares.sort_by_key(|[x, y]| x * x + y * y);
    let places = squares.into_iter().map(|square| {
        middle.moved_to(middle.at() + glam::DVec2::from(square.map(f64::from)) * SPACING_M)
    });
    let room = site.terrain.room_at(middle);
    let is_free = |place: &Position| {
        site.terrain.check_footing(*place, Subject::Start).is_ok()
            && site.terrain.room_at(*place) == room
            && (room.is_some()
                || !matches!(site.terrain.way(middle, place.point()), Way::Blocked(_)))
    };
    places.filter(is_free).take(count).collect()
}
