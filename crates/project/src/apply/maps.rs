//! Edits of maps. A map's name is its file's.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_compiler::MapMention;
use sandtable_model::expression::quote_text;
use sandtable_model::map::NamedPart;
use sandtable_model::paths::stem;
use sandtable_model::scenario::{Effect, Orders, Trigger};
use sandtable_model::{File, Map, Scenario};

use super::{Done, Draft, Outcome};
use crate::Refusal;
use crate::drafting::{Kind, Part};
use crate::fields::visit_fields;

/// The maps that have a part of one name. Each is under its own name, with its path and the part's index.
type Namesakes = BTreeMap<String, (String, usize)>;

impl Draft<'_> {
    pub(super) fn new_map(&mut self, name: &str) -> Outcome {
        let path = self.path_for::<Map>("assets/maps", "map", name)?;
        self.use_the_sandbox();
        self.set_document(&path, Map::default(), "map")?;
        Ok(Done::named(format!("add the map {name}")))
    }

    pub(super) fn rename_map(&mut self, path: &str, to: &str) -> Outcome {
        self.change_scenarios_on(path, |scenario| to.clone_into(&mut scenario.map));
        self.rename_file::<Map>(path, "map", to)
    }

    /// Scenarios and expressions follow. So does the part of the same name on each map that shares one of those expressions.
    pub(super) fn rename_on_map(
        &mut self,
        path: &str,
        Part(kind, index): Part,
        to: &str,
    ) -> Outcome {
        let gone = || Refusal::gone(format!("such {}", kind.noun()));
        let part = kind.named().ok_or_else(gone)?;
        let map = self.project.get::<Map>(path).ok_or_else(|| Refusal::gone("such map"))?;
        let names = map.names(part);
        let old = (*names.get(index).ok_or_else(gone)?).to_owned();
        let mut done = Done::named(format!("rename a {}", part.noun()));
        // Of two parts with one name, the first is the one that is meant.
        if old.is_empty() || to.is_empty() || old == to || names[..index].contains(&old.as_str()) {
            return self.name_part(path, part, index, to).map(|()| done);
        }
        let mut mentions = self.session.compiled().map_mentions();
        mentions.retain(|mention| mention.part == part && mention.name == old);
        let namesakes = self.maps_with(part, &old);
        let linked = linked_maps(stem(path), &namesakes, &mentions);
        for name in &linked {
            let (path, index) = namesakes
                .get(*name)
                .filter(|_| *name != stem(path))
                .map_or((path, index), |(path, index)| (path, *index));
            self.name_part(path, part, index, to)?;
            self.change_scenarios_on(path, |scenario| {
                uses(scenario, kind)
                    .into_iter()
                    .filter(|name| **name == old)
                    .for_each(|name| to.clone_into(name));
            });
        }
        // One that no scenario reaches follows too, unless it may as well mean another map's.
        mentions.retain(|mention| match mention.maps() {
            maps if maps.is_empty() => namesakes.len() == linked.len(),
            maps => !maps.is_disjoint(&linked),
        });
        self.respell(&mentions, to);
        let others: Vec<String> = linked
            .iter()
            .filter(|name| **name != stem(path))
            .map(|name| format!("`{name}`"))
            .collect();
        done.applied.note = (!others.is_empty()).then(|| {
            format!(
                "The {} `{old}` was renamed on {} too, since the same expressions name it there.",
                part.noun(),
                others.join(" and ")
            )
        });
        Ok(done)
    }

    fn name_part(
        &mut self,
        path: &str,
        part: NamedPart,
        index: usize,
        to: &str,
    ) -> Result<(), Refusal> {
        let mut map =
            self.project.get::<Map>(path).ok_or_else(|| Refusal::gone("such map"))?.clone();
        if !to.is_empty() && map.names(part)[index] != to && map.names(part).contains(&to) {
            return Err(Refusal::taken(
                to,
                &format!("a {} of the map `{}`", part.noun(), stem(path)),
            ));
        }
        let old = std::mem::replace(map.name_mut(part, index), to.to_owned());
        let switches = map.lamps.iter_mut().map(|lamp| &mut lamp.switch);
        for switch in switches
            .filter(|switch| part == NamedPart::Device && !old.is_empty() && **switch == old)
        {
            to.clone_into(switch);
        }
        self.project.set(path, map);
        Ok(())
    }

    fn maps_with(&self, part: NamedPart, name: &str) -> Namesakes {
        let mut namesakes = Namesakes::new();
        for (stem, path, map) in self.project.by_stem::<Map>() {
            if let Some(index) = map.names(part).iter().position(|other| *other == name) {
                namesakes.entry(stem.to_owned()).or_insert((path.to_owned(), index));
            }
        }
        namesakes
    }

    /// Writes a new name in place of each mention.
    fn respell(&mut self, mentions: &[MapMention], to: &str) {
        let paths: BTreeSet<&str> =
            mentions.iter().map(|mention| mention.place.file.as_str()).collect();
        for path in paths {
            let Some(mut document) = self.project.file(path).and_then(File::document).cloned()
            else {
                continue;
            };
            visit_fields(path, &mut document, &mut |field| {
                let within = mentions.iter().map(|mention| &mention.place).filter(|place| {
                    !field.is_key && place.file == path && place.pointer == field.place.pointer
                });
                let spans: BTreeSet<_> = within
                    .filter_map(|place| place.span.as_ref())
                    .map(|span| (span.start, span.end))
                    .collect();
                for (start, end) in spans.into_iter().rev() {
                    if field.text.get(start..end).is_some() {
                        field.text.replace_range(start..end, &quote_text(to));
                    }
                }
            });
            self.project.set(path, document);
        }
    }

    fn change_scenarios_on(&mut self, map_path: &str, change: impl Fn(&mut Scenario)) {
        let is_on_it = |it: &Scenario| {
            self.project.named::<Map>(&it.map).is_some_and(|(path, _)| path == map_path)
        };
        let on_it = self.project.all::<Scenario>().filter(|(_, it)| is_on_it(it));
        for (path, mut scenario) in
            on_it.map(|(path, it)| (path.to_owned(), it.clone())).collect::<Vec<_>>()
        {
            change(&mut scenario);
            self.project.set(&path, scenario);
        }
    }
}

/// A map, and those on which a name must change with it because one expression serves both.
fn linked_maps<'a>(
    first: &'a str,
    namesakes: &'a Namesakes,
    mentions: &[MapMention],
) -> BTreeSet<&'a str> {
    let mut linked = BTreeSet::from([first]);
    loop {
        let count = linked.len();
        for maps in mentions.iter().map(MapMention::maps) {
            if !maps.is_disjoint(&linked) {
                linked.extend(
                    namesakes.keys().map(String::as_str).filter(|name| maps.contains(name)),
                );
            }
        }
        if linked.len() == count {
            return linked;
        }
    }
}

/// Wherever a scenario names a marker, a patrol or a door.
fn uses(scenario: &mut Scenario, wanted: Kind) -> Vec<&mut String> {
    fn of_trigger(trigger: &mut Trigger) -> Option<(Kind, &mut String)> {
        match trigger {
            Trigger::Reaches { marker, .. } | Trigger::Reports { marker, .. } => {
                Some((Kind::Marker, marker))
            }
            Trigger::Opens { door } => Some((Kind::Door, door)),
            _ => None,
        }
    }
    fn of_orders(orders: &mut Orders) -> Vec<(Kind, &mut String)> {
        let Orders { marker, patrol, toward, when, until, then, .. } = orders;
        let own = [(Kind::Marker, marker), (Kind::Marker, toward), (Kind::Patrol, patrol)];
        let triggers = when.iter_mut().chain(until).filter_map(of_trigger);
        own.into_iter().chain(triggers).chain(then.iter_mut().flat_map(of_orders)).collect()
    }
    let mut uses: Vec<_> =
        scenario.agents.iter_mut().flat_map(|it| of_orders(&mut it.orders)).collect();
    for event in &mut scenario.events {
        uses.extend(of_trigger(&mut event.when));
        match &mut event.effect {
            Effect::Order { orders, .. } => uses.extend(of_orders(orders)),
            Effect::Door { door, .. } => uses.push((Kind::Door, door)),
            Effect::Noise { marker, .. }
            | Effect::Blast { marker, .. }
            | Effect::Bomb { marker, .. }
            | Effect::AirStrike { marker } => uses.push((Kind::Marker, marker)),
            _ => {}
        }
    }
    uses.into_iter().filter(|(kind, _)| *kind == wanted).map(|(_, name)| name).collect()
}
