//! Copies of parts, and parts on the clipboard.

use glam::DVec2;
use sandtable_model::{DocumentKind, File, Map, Project, Scenario};

use super::{Drawing, Kind, Part, to_the_centimetre};
use crate::free_name;

const BESIDE_M: DVec2 = DVec2::new(1.0, -1.0);
const PATH: &str = "clipboard.ron";
/// What stands between the map's text and the scenario's on the clipboard.
const JOINT: &str = "\n// The agents on it:\n";

/// Adds a copy of an item of another list, under a name of its own if it has one, and gives the copy.
fn copy<'a, T: Clone>(
    (from, to): (&[T], &'a mut Vec<T>),
    index: usize,
    name_of: fn(&mut T) -> Option<&mut String>,
) -> Option<&'a mut T> {
    let mut copy = from.get(index)?.clone();
    let taken: Vec<String> = to.iter_mut().filter_map(|it| name_of(it).cloned()).collect();
    if let Some(name) = name_of(&mut copy).filter(|name| !name.is_empty() && taken.contains(name)) {
        *name = free_name(name.trim_end_matches(char::is_numeric), |name| {
            taken.iter().any(|it| it == name)
        });
    }
    Some(to.push_mut(copy))
}

fn text_of(document: impl DocumentKind) -> String {
    let mut project = Project::default();
    project.set(PATH, document);
    project.file(PATH).map(|file| file.text().into_owned()).unwrap_or_default()
}

fn read<T: DocumentKind>(text: &str) -> Option<T> {
    T::of(File::read(PATH, text.as_bytes()).document()?).cloned()
}

impl Drawing {
    /// Puts the copies beside the originals, or right above them on the next floor, and gives them.
    /// What stands only on the ground is not copied upward.
    pub fn duplicate(&mut self, parts: &[Part], is_upward: bool) -> Vec<Part> {
        let by = if is_upward { DVec2::ZERO } else { BESIDE_M };
        self.add_copies(&self.clone(), parts, by, is_upward.into())
    }

    /// Some parts as the clipboard holds them, which is the text of a map's file and of a scenario's.
    pub fn copy(&self, parts: &[Part]) -> String {
        let mut clip = Self::default();
        clip.add_copies(self, &self.with_openings(parts), DVec2::ZERO, 0);
        text_of(clip.map) + JOINT + &text_of(clip.scenario)
    }

    /// Adds what the clipboard holds, or a whole map's text, with its lowest part on a floor. It lands where it was, unless that is taken.
    pub fn paste(&mut self, text: &str, floor: u8) -> Vec<Part> {
        let (map, scenario) = text.split_once(JOINT.trim()).unwrap_or((text, ""));
        let clip = Self {
            map: read::<Map>(map).unwrap_or_default(),
            scenario: read::<Scenario>(scenario).unwrap_or_default(),
        };
        let (parts, shapes): (Vec<Part>, Vec<_>) = clip.parts().unzip();
        let lowest = shapes.iter().map(|shape| shape.floors[0]).min().unwrap_or(0);
        let first =
            shapes.first().and_then(|shape| shape.points.first()).map(|spot| DVec2::from(*spot));
        let taken: Vec<_> = self
            .parts_on(floor)
            .filter(|(part, _)| Some(part.0) == parts.first().map(|it| it.0))
            .filter_map(|(_, shape)| shape.points.first().copied())
            .collect();
        let is_free =
            |by: &DVec2| first.is_none_or(|first| !taken.contains(&to_the_centimetre(first + by)));
        let by = (0..).map(|nth| BESIDE_M * f64::from(nth)).find(is_free).unwrap_or_default();
        self.add_copies(&clip, &parts, by, i16::from(floor) - i16::from(lowest))
    }

    fn add_copies(
        &mut self,
        source: &Self,
        parts: &[Part],
        by: DVec2,
        floors_up: i16,
    ) -> Vec<Part> {
        let mut copies = Vec::new();
        for &Part(kind, index) in
            parts.iter().filter(|it| floors_up <= 0 || !matches!(it.0, Kind::Tree | Kind::Hill))
        {
            let Some((count, floors)) = self.add_copy(source, Part(kind, index)) else { continue };
            for floor in floors {
                *floor = u8::try_from(i16::from(*floor) + floors_up).unwrap_or(*floor);
            }
            for spot in self.spots_mut(Part(kind, count)).into_iter().filter(|_| by != DVec2::ZERO)
            {
                *spot = to_the_centimetre(DVec2::from(*spot) + by);
            }
            copies.push(Part(kind, count));
        }
        copies
    }

    /// Gives the copy's position in its list, and its floors.
    fn add_copy(
        &mut self,
        source: &Self,
        Part(kind, index): Part,
    ) -> Option<(usize, Vec<&mut u8>)> {
        macro_rules! copied {
            ($document:ident.$list:ident, |$it:tt| $name:expr, $floors:expr) => {{
                let count = self.$document.$list.len();
                #[allow(unused_variables)]
                let $it =
                    copy((&source.$document.$list, &mut self.$document.$list), index, |$it| $name)?;
                Some((count, $floors))
            }};
        }
        match kind {
            Kind::Agent => {
                copied!(scenario.agents, |it| Some(&mut it.name), vec![&mut it.at.floor])
            }
            Kind::Marker => copied!(map.markers, |it| Some(&mut it.name), vec![&mut it.at.floor]),
            Kind::Room => copied!(map.rooms, |it| Some(&mut it.name), vec![&mut it.at.floor]),
            Kind::Item => copied!(map.items, |it| Some(&mut it.name), vec![&mut it.at.floor]),
            Kind::Device => copied!(map.devices, |it| Some(&mut it.name), vec![&mut it.at.floor]),
            Kind::Lamp => copied!(map.lamps, |it| None, vec![&mut it.at.floor]),
            Kind::Door => copied!(map.doors, |it| Some(&mut it.name), vec![&mut it.floor]),
            Kind::Patrol => copied!(
                map.patrols,
                |it| Some(&mut it.name),
                it.points.iter_mut().map(|point| &mut point.floor).collect()
            ),
            Kind::Window => copied!(map.windows, |it| None, vec![&mut it.floor]),
            Kind::Wall => copied!(map.walls, |it| None, vec![&mut it.floor]),
            Kind::Stairs => copied!(map.stairs, |it| None, vec![&mut it.floor]),
            Kind::Obstacle => copied!(map.obstacles, |it| None, vec![&mut it.floor]),
            Kind::Ground => copied!(map.grounds, |it| None, vec![&mut it.floor]),
            Kind::Picture => copied!(map.pictures, |it| None, vec![&mut it.floor]),
            Kind::Tree => copied!(map.trees, |it| None, Vec::new()),
            Kind::Hill => copied!(map.hills, |it| None, Vec::new()),
        }
    }
}
