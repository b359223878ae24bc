//! Copies of parts.

use glam::DVec2;

use super::{Drawing, Kind, Part, to_the_centimetre};
use crate::free_name;

const BESIDE_M: DVec2 = DVec2::new(1.0, -1.0);

/// Adds a copy of an item under a name of its own, if it has one, and gives the copy.
fn copy<T: Clone>(
    list: &mut Vec<T>,
    index: usize,
    name_of: fn(&mut T) -> Option<&mut String>,
) -> Option<&mut T> {
    let mut copy = list.get(index)?.clone();
    let taken: Vec<String> = list.iter_mut().filter_map(|it| name_of(it).cloned()).collect();
    if let Some(name) = name_of(&mut copy).filter(|it| !it.is_empty()) {
        *name = free_name(name.trim_end_matches(char::is_numeric), |name| {
            taken.iter().any(|it| it == name)
        });
    }
    Some(list.push_mut(copy))
}

impl Drawing {
    /// Puts the copies beside the originals, or right above them on the next floor, and gives them.
    /// What stands only on the ground is not copied upward.
    pub fn duplicate(&mut self, parts: &[Part], is_upward: bool) -> Vec<Part> {
        let mut copies = Vec::new();
        for Part(kind, index) in parts
            .iter()
            .copied()
            .filter(|it| !is_upward || !matches!(it.0, Kind::Tree | Kind::Hill))
        {
            let count = (0..).take_while(|it| self.shape(Part(kind, *it)).is_some()).count();
            let map = &mut self.map;
            let floors: Option<Vec<&mut u8>> = match kind {
                Kind::Agent => copy(&mut self.scenario.agents, index, |it| Some(&mut it.name))
                    .map(|it| vec![&mut it.at.floor]),
                Kind::Marker => copy(&mut map.markers, index, |it| Some(&mut it.name))
                    .map(|it| vec![&mut it.at.floor]),
                Kind::Door => copy(&mut map.doors, index, |it| Some(&mut it.name))
                    .map(|it| vec![&mut it.floor]),
                Kind::Patrol => copy(&mut map.patrols, index, |it| Some(&mut it.name))
                    .map(|it| it.points.iter_mut().map(|it| &mut it.floor).collect()),
                Kind::Window => {
                    copy(&mut map.windows, index, |_| None).map(|it| vec![&mut it.floor])
                }
                Kind::Wall => copy(&mut map.walls, index, |_| None).map(|it| vec![&mut it.floor]),
                Kind::Stairs => {
                    copy(&mut map.stairs, index, |_| None).map(|it| vec![&mut it.floor])
                }
                Kind::Obstacle => {
                    copy(&mut map.obstacles, index, |_| None).map(|it| vec![&mut it.floor])
                }
                Kind::Ground => {
                    copy(&mut map.grounds, index, |_| None).map(|it| vec![&mut it.floor])
                }
                Kind::Picture => {
                    copy(&mut map.pictures, index, |_| None).map(|it| vec![&mut it.floor])
                }
                Kind::Tree => copy(&mut map.trees, index, |_| None).map(|_| Vec::new()),
                Kind::Hill => copy(&mut map.hills, index, |_| None).map(|_| Vec::new()),
            };
            let Some(floors) = floors else { continue };
            floors.into_iter().for_each(|floor| *floor = floor.saturating_add(is_upward.into()));
            for spot in self.spots_mut(Part(kind, count)).into_iter().filter(|_| !is_upward) {
                *spot = to_the_centimetre(DVec2::from(*spot) + BESIDE_M);
            }
            copies.push(Part(kind, count));
        }
        copies
    }
}
