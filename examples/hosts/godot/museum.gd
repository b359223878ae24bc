class_name Museum
extends Node3D
## The museum's rules: its items, devices, lamps and rooms.

## Each room's floor, in x and z.
@export var rooms: Array[Rect2]

var seconds := 0.0
var people: Array[Person] = []
## Where each item belongs.
var homes := {}
var switches := {"lights": true, "alarm": false}
var _holders := {}

@onready var world: SandtableWorld = $World


static func on_the_floor(place: Vector3) -> Vector3:
	return Vector3(place.x, 0, place.z)


func _ready() -> void:
	people.assign($People.get_children())
	for item: Node3D in $Items.get_children():
		homes[str(item.name)] = item.position
	world.ticked.connect(_take_in_the_tick)
	# The navigation map takes its mesh in the background, so the run begins when that is done.
	while NavigationServer3D.map_get_iteration_id(_map()) == 0 or NavigationServer3D.map_get_closest_point_owner(_map(), position) != $Level.get_rid():
		await get_tree().physics_frame
	world.process_mode = PROCESS_MODE_INHERIT


func _physics_process(delta: float) -> void:
	if world.can_process() and not world.is_held():
		seconds += delta
	for item: String in _holders:
		$Items.get_node(item).position = _holders[item].position + Vector3(0.35, 1.2, 0)


func place_of(kind: String, part: String) -> Vector3:
	return on_the_floor(get_node(kind).get_node(part).position)


func standing_place(place: Vector3) -> Vector3:
	return on_the_floor(NavigationServer3D.map_get_closest_point(_map(), on_the_floor(place)))


func corners_of_room(place: Vector3) -> Array:
	for room in rooms:
		if room.has_point(Vector2(place.x, place.z)):
			var inner := room.grow(-0.8)
			var corners := [inner.position, Vector2(inner.end.x, inner.position.y), inner.end, Vector2(inner.position.x, inner.end.y)]
			return corners.map(func(corner: Vector2) -> Vector3: return Vector3(corner.x, 0, corner.y))
	return [place]


func is_lit(place: Vector3) -> bool:
	var reaches := func(lamp: OmniLight3D) -> bool:
		return lamp.is_visible_in_tree() and on_the_floor(lamp.position - place).length() < lamp.omni_range * 0.7
	return $Lamps.find_children("*", "OmniLight3D").any(reaches)


func holder_of(item: String) -> Person:
	return _holders.get(item)


func pick_up(person: Person, item: String) -> bool:
	var holder := holder_of(item)
	var can := (not holder or holder.captor) and person.can_reach(place_of("Items", item))
	if can:
		_holders[item] = person
	return can


func throw(person: Person, item: String, place: Vector3) -> bool:
	if holder_of(item) != person:
		return false
	_holders.erase(item)
	var landing := standing_place(place)
	$Items.get_node(item).position = landing + Vector3(0, 0.1, 0)
	_sound(Mind.Sound.CLATTER, landing)
	return true


func use(person: Person, device: String) -> bool:
	if not person.can_reach(place_of("Devices", device)):
		return false
	switches[device] = not switches[device]
	$Lamps/Switched.visible = switches.lights
	$Devices/alarm/Glow.visible = switches.alarm
	return true


func _take_in_the_tick() -> void:
	for person in people:
		person.mind.look()
	if switches.alarm:
		_sound(Mind.Sound.SIREN, place_of("Devices", "alarm"))


func _sound(sound: Mind.Sound, place: Vector3) -> void:
	for person in people:
		person.mind.hear(sound, place)


func _map() -> RID:
	return get_world_3d().navigation_map
