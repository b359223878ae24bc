//! Edits of maps. A map's name is its file's.

use sandtable_model::scenario::{Effect, Orders, Trigger};
use sandtable_model::{Map, Scenario};

use super::{Done, Draft, Outcome};
use crate::Refusal;
use crate::drafting::{Kind, Part};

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

    pub(super) fn rename_on_map(
        &mut self,
        path: &str,
        Part(kind, index): Part,
        to: &str,
    ) -> Outcome {
        let mut map =
            self.project.get::<Map>(path).ok_or_else(|| Refusal::gone("such map"))?.clone();
        let name = match kind {
            Kind::Marker => map.markers.get_mut(index).map(|it| &mut it.name),
            Kind::Patrol => map.patrols.get_mut(index).map(|it| &mut it.name),
            Kind::Door => map.doors.get_mut(index).map(|it| &mut it.name),
            _ => None,
        };
        let old = std::mem::replace(
            name.ok_or_else(|| Refusal::gone(format!("such {}", kind.noun())))?,
            to.to_owned(),
        );
        self.project.set(path, map);
        if !old.is_empty() && !to.is_empty() {
            self.change_scenarios_on(path, |scenario| {
                uses(scenario, kind)
                    .into_iter()
                    .filter(|it| **it == old)
                    .for_each(|it| to.clone_into(it));
            });
        }
        Ok(Done::named(format!("rename a {}", kind.noun())))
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

/// Wherever a scenario names a marker, a patrol or a door.
fn uses(scenario: &mut Scenario, wanted: Kind) -> Vec<&mut String> {
    fn of_orders(Orders { marker, patrol, .. }: &mut Orders) -> [(Kind, &mut String); 2] {
        [(Kind::Marker, marker), (Kind::Patrol, patrol)]
    }
    let mut uses: Vec<_> =
        scenario.agents.iter_mut().flat_map(|it| of_orders(&mut it.orders)).collect();
    for event in &mut scenario.events {
        match &mut event.when {
            Trigger::Reaches { marker, .. } => uses.push((Kind::Marker, marker)),
            Trigger::Opens { door } => uses.push((Kind::Door, door)),
            _ => {}
        }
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
