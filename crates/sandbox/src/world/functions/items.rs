//! Items, devices and lamps. The first two go by their names on the map.

use sandtable_model::map::NamedPart;
use sandtable_runtime::Fault;
use sandtable_site::Planar;

use super::Function::{Ask, Do, Start};
use super::{Arguments, Table, list, place};
use crate::Sandbox;
use crate::world::activity::{Activity, Handling};

impl Arguments<'_> {
    pub(super) fn item(self, index: usize, world: &Sandbox) -> Result<usize, Fault> {
        self.part(index, world, NamedPart::Item)
    }

    pub(super) fn device(self, index: usize, world: &Sandbox) -> Result<usize, Fault> {
        self.part(index, world, NamedPart::Device)
    }
}

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("PickUpItem", Start(|world, _, given| Ok(Activity::Handle(given.item(0, world)?, Handling::PickUp)))),
    ("HandOver", Start(|world, _, given| {
        let item = given.item(0, world)?;
        Ok(given.body(1, world).map_or(Activity::Impossible, |to| Activity::Handle(item, Handling::HandOver(to))))
    })),
    ("ThrowItem", Start(|world, _, given| Ok(Activity::Handle(given.item(0, world)?, Handling::Throw(given.place(1)?))))),
    ("DropItem", Do(|world, own, given| {
        let item = given.item(0, world)?;
        if world.items[item].carrier == Some(own) {
            world.drop_item(own, item);
        }
        Ok(())
    })),
    ("UseDevice", Start(|world, _, given| Ok(Activity::Use(given.device(0, world)?)))),
    ("IsCarrying", Ask(|world, me, given| Ok((world.items[given.item(0, world)?].carrier == world.index_of(me.agent)).into()))),
    ("CarriedItems", Ask(|world, me, _| {
        list(world.index_of(me.agent).into_iter().flat_map(|own| world.carried_by(own)).map(|item| world.item_name(item).into()))
    })),
    ("ItemsWithin", Ask(|world, me, given| {
        let range_m = given.amount(0, "range")?;
        let believed = (0..world.items.len()).map(|item| (item, world.believed_item(&me.memory, item)));
        let lying = believed.filter(|(_, it)| it.carrier.is_none() && !it.is_gone);
        let mut near: Vec<_> = lying.map(|(item, it)| (it.position.distance_to(me.position), item)).filter(|it| it.0 <= range_m).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        list(near.into_iter().map(|(_, item)| world.item_name(item).into()))
    })),
    ("ItemPosition", Ask(|world, me, given| Ok(place(world.footing_by(world.believed_item(&me.memory, given.item(0, world)?).position))))),
    ("IsMissing", Ask(|world, me, given| Ok(world.knows_to_be_missing(me, given.item(0, world)?).into()))),
    ("IsSeenCarrying", Ask(|world, me, given| {
        let carrier = world.believed_item(&me.memory, given.item(1, world)?).carrier;
        Ok((carrier.is_some() && carrier == given.body(0, world)).into())
    })),
    ("IsOn", Ask(|world, _, given| Ok(world.devices[given.device(0, world)?].into()))),
    ("DevicePosition", Ask(|world, _, given| Ok(place(world.footing_by(world.device_position(given.device(0, world)?)))))),
    ("IsLit", Ask(|world, _, given| Ok(world.is_lit(given.place(0)?).into()))),
];
