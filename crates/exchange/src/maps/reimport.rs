//! Importing again: the source's parts of a map are renewed, and the author's are kept.

use std::collections::BTreeMap;

use glam::DVec2;
use sandtable_model::Map;
use sandtable_model::map::{Door, DoorState, Spot, Window};
use sandtable_site::spot_of;
use serde::Serialize;

/// Two doors or windows whose middles are this close are the same one.
const SAME_PLACE_M: f64 = 0.1;

/// A map as it is to be stored.
pub struct Renewed {
    pub map: Map,
    /// Why storing it would lose some of the author's work, as a clause.
    pub loss: Option<String>,
}

/// For each list, how many of its first items came from the source, and their checksum.
type Parts = BTreeMap<String, (usize, String)>;

#[derive(Default)]
struct Lists {
    before: Parts,
    now: Parts,
    /// The lists in which the author has changed or deleted something from the source.
    changed: Vec<&'static str>,
    /// The lists that have lost a part on which the author had set something.
    orphaned: Vec<&'static str>,
}

fn checksum<T: Serialize>(items: &[T]) -> String {
    let text = ron::to_string(items).expect("a map's parts are plain data");
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

impl Lists {
    /// Records a new list, and gives what the author added to the old one, if its other items are as they came.
    fn additions<'a, T: Serialize>(
        &mut self,
        list: &str,
        old: &'a [T],
        new: &[T],
    ) -> Option<&'a [T]> {
        self.now.extend((!new.is_empty()).then(|| (list.to_owned(), (new.len(), checksum(new)))));
        let Some((count, sum)) = self.before.get(list) else { return Some(old) };
        old.split_at_checked(*count)
            .filter(|(imported, _)| checksum(imported) == *sum)
            .map(|(_, added)| added)
    }

    fn renew<T: Serialize + Clone>(&mut self, list: &'static str, old: &[T], new: &mut Vec<T>) {
        let was_recorded = self.before.get(list).cloned();
        match self.additions(list, old, new) {
            Some(added) => new.extend_from_slice(added),
            // The source has not changed this list, so the author's changes to it can stay.
            None if was_recorded.as_ref() == self.now.get(list) => *new = old.to_vec(),
            None => self.changed.push(list),
        }
    }

    /// A part that is where it was keeps what the author has set on it. `plain` gives a part without that.
    /// `moved` gives an old part in a new one's place, if that is where a new scale takes it.
    fn renew_each<T: Serialize + Clone + PartialEq>(
        &mut self,
        list: &'static str,
        old: &[T],
        new: &mut Vec<T>,
        plain: fn(&T) -> T,
        moved: impl Fn(&T, &T) -> Option<T>,
    ) {
        let key = |part: &T| checksum(&[plain(part)]);
        let settings = |parts: &[T]| {
            parts
                .iter()
                .filter(|it| plain(it) != **it)
                .map(|it| (key(it), it.clone()))
                .collect::<BTreeMap<_, _>>()
        };
        // The source's own settings are recorded apart, to tell the author's from them.
        let (record, count) = (
            format!("settings of {list}"),
            self.before.get(list).map_or(0, |it| it.0).min(old.len()),
        );
        let as_a_list = |parts: &[T]| settings(parts).into_values().collect::<Vec<_>>();
        let is_the_sources = self
            .additions(&record, &as_a_list(&old[..count]), &as_a_list(new))
            .is_some_and(<[T]>::is_empty);
        let kept = &old[if is_the_sources { count } else { 0 }..];
        let (mut own, mut wanted) = (
            kept.iter().map(|it| (key(it), it.clone())).collect::<BTreeMap<_, _>>(),
            settings(new),
        );
        let mut bare: Vec<T> = new.iter().map(plain).collect();
        self.renew(list, &old.iter().map(plain).collect::<Vec<_>>(), &mut bare);
        *new = bare
            .into_iter()
            .map(|part| {
                own.remove(&key(&part)).or_else(|| wanted.remove(&key(&part))).unwrap_or(part)
            })
            .collect();
        own.retain(|_, old| {
            let is_placed =
                new.iter_mut().any(|part| moved(old, part).map(|it| *part = it).is_some());
            !is_placed && plain(old) != *old
        });
        self.orphaned.extend((!own.is_empty()).then_some(list));
    }

    /// The author's version of a part counts over the source's of the same name.
    fn renew_named<T: Serialize + Clone>(
        &mut self,
        list: &str,
        old: &[T],
        new: &mut Vec<T>,
        name: fn(&T) -> &str,
    ) {
        for own in self.additions(list, old, new).unwrap_or(old) {
            match new.iter_mut().find(|it| name(it) == name(own)) {
                Some(namesake) => namesake.clone_from(own),
                None => new.push(own.clone()),
            }
        }
    }

    fn renew_one<T: Serialize + Clone>(
        &mut self,
        field: &'static str,
        old: &Option<T>,
        new: &mut Option<T>,
    ) {
        let mut both: Vec<T> = new.take().into_iter().collect();
        self.renew(field, old.as_slice(), &mut both);
        *new = both.pop();
    }
}

/// The old map with the author's named places where they are at the new map's scale.
fn rescaled(old: &Map, ratio: f64) -> Map {
    let mut map = old.clone();
    if ratio == 1.0 {
        return map;
    }
    // A list that is as it came is renewed anyway. In any other, every item counts as the author's.
    let mut lists = Lists {
        before: old.source.iter().flat_map(|it| it.parts.clone()).collect(),
        ..Lists::default()
    };
    let markers = old.markers.len()
        - lists.additions("markers", &old.markers, &[]).map_or(old.markers.len(), <[_]>::len);
    let patrols = old.patrols.len()
        - lists.additions("patrols", &old.patrols, &[]).map_or(old.patrols.len(), <[_]>::len);
    let places = (map.markers[markers..].iter_mut().map(|it| &mut it.at))
        .chain(map.patrols[patrols..].iter_mut().flat_map(|it| &mut it.points))
        .chain(map.rooms.iter_mut().map(|it| &mut it.at))
        .chain(map.items.iter_mut().map(|it| &mut it.at))
        .chain(map.devices.iter_mut().map(|it| &mut it.at));
    places.for_each(|place| place.at = spot_of(DVec2::from(place.at) * ratio));
    map
}

impl Renewed {
    /// Joins a map that was just imported or generated with the one that it replaces.
    pub fn new(mut map: Map, old: Option<&Map>) -> Self {
        let (blank, is_foreign) =
            (Map::default(), old.is_some_and(|old| old.source.is_none() && *old != Map::default()));
        let [before, now] = [old.unwrap_or(&blank), &map].map(|it| it.source.as_ref()?.scale);
        let ratio = before.zip(now).map_or(1.0, |(before, now)| now / before);
        let old = &rescaled(old.unwrap_or(&blank), ratio);
        let lands_on = |old: [Spot; 2], new: [Spot; 2]| {
            let [old, new] = [old, new].map(|[from, to]| DVec2::from(from).midpoint(to.into()));
            (old * ratio).distance(new) < SAME_PLACE_M
        };
        let before = old.source.as_ref().map(|source| source.parts.clone()).unwrap_or_default();
        let mut lists = Lists { before, ..Lists::default() };
        let drawn = if is_foreign { &blank } else { old };
        macro_rules! renew {
            ($how:ident: $($list:ident),*) => { $(lists.$how(stringify!($list), &drawn.$list, &mut map.$list);)* };
        }
        let plain_door =
            |it: &Door| Door { name: String::new(), state: DoorState::default(), ..it.clone() };
        lists.renew_each("doors", &drawn.doors, &mut map.doors, plain_door, |old, new| {
            (old.floor == new.floor && lands_on([old.from, old.to], [new.from, new.to]))
                .then(|| Door { from: new.from, to: new.to, ..old.clone() })
        });
        lists.renew_each(
            "windows",
            &drawn.windows,
            &mut map.windows,
            |it| Window { barred: false, ..it.clone() },
            |old, new| {
                (old.floor == new.floor && lands_on([old.from, old.to], [new.from, new.to]))
                    .then(|| Window { barred: old.barred, ..new.clone() })
            },
        );
        renew!(renew: hills, grounds, walls, stairs, obstacles, trees, lamps, pictures);
        renew!(renew_one: extent, relief);
        lists.renew_named("markers", &old.markers, &mut map.markers, |it| &it.name);
        lists.renew_named("patrols", &old.patrols, &mut map.patrols, |it| &it.name);
        (map.rooms, map.items, map.devices) =
            (old.rooms.clone(), old.items.clone(), old.devices.clone());
        map.example.clone_from(&old.example);
        for (field, new, old) in
            [("help", &mut map.help, &drawn.help), ("credit", &mut map.credit, &drawn.credit)]
        {
            let is_the_authors = lists
                .additions(field, std::slice::from_ref(old), std::slice::from_ref(new))
                .is_none();
            if is_the_authors && !old.is_empty() {
                new.clone_from(old);
            }
        }
        map.source.get_or_insert_default().parts = lists.now;
        let loss = match &lists.changed[..] {
            _ if is_foreign => Some("it was drawn by hand".to_owned()),
            [] => (!lists.orphaned.is_empty()).then(|| {
                format!(
                    "some {} that you have named, locked or barred are no longer there",
                    lists.orphaned.join(" and ")
                )
            }),
            lists => {
                Some(format!("both you and the source have changed its {}", lists.join(" and ")))
            }
        };
        Self { map, loss }
    }
}
