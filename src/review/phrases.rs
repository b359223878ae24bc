//! The words for the parts of maps, scenarios and tests, which have no chart.

/// How a record is said, by the word before its bracket or else by its list. `{field}` stands for a field's value,
/// and `{}` for its only value. Fields that a phrase does not name are listed after it.
pub(super) fn phrase(word: &str, list: &str) -> Option<&'static str> {
    Some(match if word.is_empty() { list } else { word } {
        "Time" => "at {seconds}",
        "Reaches" => "when {who} gets within {within} of {marker}",
        "Sees" => "when {who} sees {whom}",
        "Fires" => "when {who} fires",
        "Hurt" => "when {who} is hurt",
        "Defeated" => "when {who} is defeated",
        "Opens" => "when the door {door} is open",
        "Reports" => "when {who} reports",
        "Holds" => "when {that}",
        "End" => "the run ends with {outcome}",
        "Arrive" => "{who} arrives",
        "Order" => "{who} gets the orders {orders}",
        "Set" => "{name} is set to {value}",
        "Door" => "the door {door} becomes {state}",
        "Noise" => "there is {sound} at {marker}",
        "Blast" => "a {grenade} grenade goes off at {marker}",
        "Bomb" => "a bomb at {marker} goes off after {seconds}",
        "AirStrike" => "an air strike hits {marker}",
        "By" => "by {} s",
        "Within" => "within {seconds} of {after}",
        "TurnedBy" => "turned by {degrees}",
        "events" => "{when}, {do}",
        "expect" => "for {who}, {that} holds {when}",
        "walls" | "doors" | "windows" | "stairs" => "from {from} to {to}",
        "markers" | "rooms" | "items" | "devices" | "lamps" | "trees" | "hills" => "at {at}",
        "grounds" => "of {surface} round {outline}",
        "obstacles" => "{height} high round {outline}",
        "patrols" => "through {points}",
        _ => return None,
    })
}

/// What follows a number in a field.
pub(super) fn unit(field: &str) -> &'static str {
    match field {
        "seconds" | "delay" => " s",
        "height" | "radius" | "width" | "within" | "spacing" | "sight" => " m",
        "facing" | "degrees" | "view" => "°",
        _ => "",
    }
}
