//! Items and devices: handling them, and what each body knows of where the items are.

use sandtable_model::scenario::Sound;
use sandtable_planner::{Position, Posture, Viewpoint};
use sandtable_site::{Planar, position_of};

use crate::memory::SeenItem;
use crate::{Body, Flight, Item, Memory, Sandbox};

/// How far before a wall a thrown item comes to rest.
const REBOUND_M: f64 = 0.4;
const SIREN_PERIOD_S: f64 = 1.0;

/// An item is looked for at about the height of a table.
pub(crate) fn viewpoint(position: Position) -> Viewpoint {
    position.eyes(Posture::Crouching)
}

impl Sandbox {
    pub fn item_name(&self, item: usize) -> &str {
        &self.site.map.items[item].name
    }

    pub fn carried_by(&self, body: usize) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(move |item| self.items[*item].carrier == Some(body))
    }

    pub(crate) fn device_position(&self, device: usize) -> Position {
        position_of(self.site.map.devices[device].at)
    }

    /// Where one stands to handle something, which may lie on furniture or hang on a wall.
    pub(crate) fn footing_by(&self, thing: Position) -> Position {
        self.site.terrain.nearest_footing(thing, self.numbers.reach_m).unwrap_or(thing)
    }

    /// Whether a place is near enough to touch, with no wall between.
    pub(crate) fn can_touch(&self, body: usize, place: Position) -> bool {
        let me = &self.bodies[body];
        me.position.distance_to(place) <= self.numbers.reach_m
            && self.site.terrain.can_see(me.position.eyes(Posture::Standing), viewpoint(place))
    }

    /// Why a body cannot pick an item up, if it cannot. One who is out of the fight can be relieved of it.
    pub(crate) fn obstacle_to_taking(&self, body: usize, item: usize) -> Option<&'static str> {
        let Item { position, carrier, flight } = self.items[item];
        let is_kept =
            |carrier: usize| carrier != body && !self.bodies[carrier].condition().is_out();
        if carrier.is_some_and(is_kept) {
            Some("someone else is carrying it")
        } else {
            (flight.is_some() || !self.can_touch(body, position))
                .then_some("the item is out of reach")
        }
    }

    pub(crate) fn pick_up(&mut self, body: usize, item: usize) {
        self.tell(body, format!("picks up the {}", self.item_name(item)));
        self.put_item(
            item,
            Item { carrier: Some(body), ..Item::lying_at(self.bodies[body].position) },
            body,
        );
    }

    pub(crate) fn hand_over(&mut self, body: usize, item: usize, to: usize) {
        self.tell(body, format!("hands the {} to {}", self.item_name(item), self.bodies[to].name));
        self.put_item(
            item,
            Item { carrier: Some(to), ..Item::lying_at(self.bodies[to].position) },
            body,
        );
    }

    pub(crate) fn drop_item(&mut self, body: usize, item: usize) {
        self.tell(body, format!("drops the {}", self.item_name(item)));
        self.put_item(item, Item::lying_at(self.bodies[body].position), body);
    }

    /// It flies straight, and falls short of the first thing in its way.
    pub(crate) fn throw_item(&mut self, body: usize, item: usize, toward: Position) {
        let (from, terrain) = (self.bodies[body].position, &self.site.terrain);
        let furthest = from.at().move_towards(toward.at(), self.numbers.item_throw_m);
        let [hand, goal] =
            [from, self.site.clamped(from.moved_to(furthest))].map(|it| it.eyes(Posture::Standing));
        let whole_m = from.distance_to(goal.position);
        let first = terrain.obstructions(hand, goal).first().copied();
        let flown_m = first.map_or(whole_m, |it| (it.share * whole_m - REBOUND_M).max(0.0));
        let position = from.moved_to(from.at().move_towards(goal.position.at(), flown_m));
        let ticks = [self.tick, self.tick + self.ticks(flown_m / self.numbers.item_m_per_s).max(1)];
        self.tell(body, format!("throws the {}", self.item_name(item)));
        let flight = Some(Flight { from, ticks, thrower: body });
        self.put_item(item, Item { flight, ..Item::lying_at(position) }, body);
    }

    /// Whoever moves an item knows where it is, and so does whoever is given it.
    fn put_item(&mut self, item: usize, new: Item, by: usize) {
        self.items[item] = new;
        let seen = SeenItem { position: new.position, carrier: new.carrier, is_gone: false };
        for body in [by].into_iter().chain(new.carrier) {
            self.bodies[body].memory.items.insert(item, seen);
        }
    }

    pub(crate) fn use_device(&mut self, body: usize, device: usize) {
        self.devices[device] ^= true;
        let (name, state) = (&self.site.map.devices[device].name, self.devices[device]);
        self.tell(body, format!("turns the {name} {}", if state { "on" } else { "off" }));
    }

    /// Items go with their carriers or come down, and sirens sound.
    pub(crate) fn move_items_and_devices(&mut self) {
        for item in 0..self.items.len() {
            match self.items[item] {
                Item { carrier: Some(body), .. } if !self.bodies[body].is_alive() => {
                    self.drop_item(body, item)
                }
                Item { carrier: Some(body), .. } => {
                    self.items[item].position = self.bodies[body].position
                }
                Item { flight: Some(flight), position, .. } if self.tick >= flight.ticks[1] => {
                    self.items[item].flight = None;
                    self.make_noise(Sound::Clatter, position, Some(flight.thrower));
                }
                _ => {}
            }
        }
        for device in 0..self.devices.len() {
            let is_sounding = self.devices[device] && self.site.map.devices[device].siren;
            if is_sounding && self.tick.is_multiple_of(self.ticks(SIREN_PERIOD_S).max(1)) {
                self.make_noise(Sound::Siren, self.device_position(device), None);
            }
        }
    }

    fn as_the_map_has_it(&self, item: usize) -> SeenItem {
        SeenItem {
            position: position_of(self.site.map.items[item].at),
            carrier: None,
            is_gone: false,
        }
    }

    /// Where a body believes an item to be. Every agent knows the map as it was when the run began.
    pub(crate) fn believed_item(&self, memory: &Memory, item: usize) -> SeenItem {
        memory.items.get(&item).copied().unwrap_or_else(|| self.as_the_map_has_it(item))
    }

    pub(crate) fn knows_to_be_missing(&self, me: &Body, item: usize) -> bool {
        self.believed_item(&me.memory, item) != self.as_the_map_has_it(item)
    }

    /// Lets a body see items, and the empty places where it believed them to be.
    pub(crate) fn notice_items(
        &self,
        body: usize,
        memory: &mut Memory,
        sees: impl Fn(Viewpoint) -> bool,
    ) {
        for (item, &Item { position, carrier, flight }) in self.items.iter().enumerate() {
            let (believed, real) =
                (self.believed_item(memory, item), SeenItem { position, carrier, is_gone: false });
            let is_in_sight = || match carrier {
                Some(carrier) => carrier == body || memory.sees(carrier),
                None => sees(viewpoint(position)),
            };
            if believed == real || flight.is_some() {
                continue;
            } else if is_in_sight() {
                memory.items.insert(item, real);
            } else if believed.carrier.map_or_else(
                || sees(viewpoint(believed.position)),
                |it| it == body || memory.sees(it),
            ) {
                memory.items.insert(item, SeenItem { carrier: None, is_gone: true, ..believed });
            }
        }
    }
}
