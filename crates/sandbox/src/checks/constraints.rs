//! What the sandbox's functions take, where that is less than their types allow.

use sandtable_compiler::Constraint;
use sandtable_compiler::Takes::{self, NameOf, Range};
use sandtable_model::map::NamedPart;

const NOT_NEGATIVE: Takes = Range(0.0, f64::INFINITY);
const BESIDE_A_DOOR: Takes = Range(-1_000.0, 1_000.0);

pub(crate) const CONSTRAINTS: &[Constraint] = &[
    ("Marker", "name", NameOf(NamedPart::Marker)),
    ("DoorNamed", "name", NameOf(NamedPart::Door)),
    ("PatrolRoute", "name", NameOf(NamedPart::Patrol)),
    ("PickUpItem", "item", NameOf(NamedPart::Item)),
    ("HandOver", "item", NameOf(NamedPart::Item)),
    ("ThrowItem", "item", NameOf(NamedPart::Item)),
    ("DropItem", "item", NameOf(NamedPart::Item)),
    ("IsCarrying", "item", NameOf(NamedPart::Item)),
    ("ItemPosition", "item", NameOf(NamedPart::Item)),
    ("IsMissing", "item", NameOf(NamedPart::Item)),
    ("IsSeenCarrying", "item", NameOf(NamedPart::Item)),
    ("UseDevice", "device", NameOf(NamedPart::Device)),
    ("IsOn", "device", NameOf(NamedPart::Device)),
    ("DevicePosition", "device", NameOf(NamedPart::Device)),
    ("RoomNamed", "name", NameOf(NamedPart::Room)),
    ("ItemsWithin", "range", NOT_NEGATIVE),
    ("FollowAgent", "distance", NOT_NEGATIVE),
    ("Wait", "seconds", NOT_NEGATIVE),
    ("MoveTo", "stealth", Range(0.0, 1_000.0)),
    ("MoveInFormation", "stealth", Range(0.0, 1_000.0)),
    ("BesideDoor", "right", BESIDE_A_DOOR),
    ("BesideDoor", "ahead", BESIDE_A_DOOR),
    ("InsideDoor", "depth", BESIDE_A_DOOR),
    ("InsideDoor", "right", BESIDE_A_DOOR),
    ("OutsideDoor", "depth", BESIDE_A_DOOR),
    ("OutsideDoor", "right", BESIDE_A_DOOR),
    ("PastDoor", "depth", BESIDE_A_DOOR),
    ("PastDoor", "left", BESIDE_A_DOOR),
    ("InRing", "places", Range(1.0, f64::INFINITY)),
    ("PlacesOnArc", "degrees", Range(0.0, 180.0)),
    ("IsInCone", "width", NOT_NEGATIVE),
    ("IsInCone", "widening", NOT_NEGATIVE),
    ("SeesEnemyWithin", "range", NOT_NEGATIVE),
    ("TurnToTarget", "error", NOT_NEGATIVE),
    ("TurnToTarget", "haste", Range(0.25, 4.0)),
    ("SprayFire", "seconds", NOT_NEGATIVE),
    ("SprayFire", "arc", Range(0.0, 360.0)),
    ("Reload", "fumble", Range(0.0, 1.0)),
    ("NearestGrenade", "within", NOT_NEGATIVE),
    ("Heard", "within", NOT_NEGATIVE),
    ("FirePlaces", "within", NOT_NEGATIVE),
    ("WasShotAtFrom", "within", NOT_NEGATIVE),
    ("WasHit", "within", NOT_NEGATIVE),
];
