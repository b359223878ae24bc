class_name Mind
extends BehaviorsAgent
## The actions and senses that the museum's behaviors use, over Godot's navigation and ray casts.

const SPEEDS := {Pace.WALK: 1.4, Pace.RUN: 3.6, Pace.CREEP: 0.7}
const EARSHOT := 9.0

## What OrderedPatrol gives.
@export var route: PackedVector3Array

## Where it last saw each person, and the enemy whom it saw most lately.
var _seen_at := {}
var _last_enemy: Mind
## For each item that it has seen out of its place, who had it then, or null.
var _missing := {}
## For each kind of sound, when and where it last heard one.
var _heard := {}

@onready var person: Person = get_parent()
@onready var museum: Museum = owner


## Takes in what is in sight. The museum calls this once a tick.
func look() -> void:
	for other in museum.people:
		if other != person and (person.can_see(other.position) or other.captor == person):
			_seen_at[other.mind] = other.position
			if _is_enemy(other):
				_last_enemy = other.mind
	for item: String in museum.homes:
		var holder := museum.holder_of(item)
		if holder and (holder == person or person.can_see(holder.position)):
			_missing[item] = holder
		elif holder and person.can_see(museum.homes[item]):
			_missing.get_or_add(item)


func hear(sound: Sound, place: Vector3) -> void:
	if sound == Sound.SIREN or person.position.distance_to(place) < EARSHOT:
		_heard[sound] = [museum.seconds, place]


func wait(action: SandtableAction, seconds: float) -> bool:
	return await action.wait(seconds)


func say(words: Variant) -> void:
	person.say(str(words))


func move_to(action: SandtableAction, place: Vector3, pace: Pace, _stealth: float, _open_doors: bool) -> bool:
	var goal := museum.standing_place(place)
	return await _walk(action, pace, func() -> Vector3: return goal, 0.3)


func pick_up_item(action: SandtableAction, item: String) -> bool:
	return await action.wait(0.5) and museum.pick_up(person, item)


func throw_item(action: SandtableAction, item: String, place: Vector3) -> bool:
	return await action.wait(0.5) and museum.throw(person, item, place)


func use_device(action: SandtableAction, device: String) -> bool:
	return await action.wait(1.0) and museum.use(person, device)


func follow_agent(action: SandtableAction, who: SandtableAgent, pace: Pace, distance: float) -> bool:
	while _seen_at.has(who) and await _walk(action, pace, position_of.bind(who), distance):
		if not person.can_see(who.body.position) or not await action.step():
			break
	return false


func catch_agent(action: SandtableAction, who: SandtableAgent, pace: Pace) -> bool:
	var has_arrived := _seen_at.has(who) and await _walk(action, pace, position_of.bind(who), 0.8)
	return has_arrived and person.catch(who.body)


func escort_agent(action: SandtableAction, who: SandtableAgent, place: Vector3, pace: Pace) -> bool:
	return who != null and who.body.captor == person and await move_to(action, place, pace, 0.0, true)


func my_position() -> Vector3:
	return person.position


func corners_of_room(place: Vector3) -> Array:
	return museum.corners_of_room(place)


func on_bearing(centre: Vector3, distance: float, degrees: float) -> Vector3:
	return centre + Vector3.RIGHT.rotated(Vector3.UP, deg_to_rad(degrees)) * distance


func item_position(item: String) -> Vector3:
	var holder: Person = _missing.get(item)
	return museum.standing_place(_seen_at.get(holder.mind, person.position) if holder else museum.homes[item])


func is_missing(item: String) -> bool:
	return _missing.has(item)


func is_seen_carrying(who: SandtableAgent, item: String) -> bool:
	return who != null and _missing.get(item) == who.body


func is_on(device: String) -> bool:
	return museum.switches[device]


func device_position(device: String) -> Vector3:
	return museum.standing_place(museum.place_of("Devices", device))


func is_caught(who: SandtableAgent) -> bool:
	return who != null and who.body.captor != null


func visible_enemy() -> SandtableAgent:
	for other in museum.people:
		if _is_enemy(other) and person.can_see(other.position):
			return other.mind
	return null


func last_seen_enemy() -> SandtableAgent:
	return _last_enemy


func position_of(who: SandtableAgent) -> Vector3:
	if not _seen_at.has(who):
		raise("it has never seen that person")
	return _seen_at.get(who, person.position)


func heard(sound: Sound, within: float) -> bool:
	return _heard.has(sound) and museum.seconds - _heard[sound][0] <= within


func sound_position(sound: Sound) -> Vector3:
	return _heard[sound][1] if _heard.has(sound) else person.position


func marker(marker_name: String) -> Vector3:
	return museum.place_of("Markers", marker_name)


func ordered_patrol() -> Array:
	return Array(route)


func _is_enemy(other: Person) -> bool:
	return other.role != person.role and Person.Role.VISITOR not in [other.role, person.role] and not other.captor


## Goes toward a place that may move, and says whether it has come within a distance of it.
func _walk(action: SandtableAction, pace: Pace, place: Callable, distance: float) -> bool:
	action.suspension_changed.connect(func(_is_suspended: bool) -> void: person.stop())
	var goes_on := true
	while goes_on and person.position.distance_to(place.call()) > distance:
		goes_on = person.go(place.call(), SPEEDS[pace]) and await action.step()
	person.stop()
	return goes_on
