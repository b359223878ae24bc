class_name Person
extends CharacterBody3D
## A body that walks the navigation mesh, sees by ray casts, and speaks.

enum Role { GUARD, THIEF, VISITOR }

const COLOURS := {Role.GUARD: Color("3f8cff"), Role.THIEF: Color("b06bf2"), Role.VISITOR: Color("d9c7a0")}
const EYES := Vector3(0, 1.6, 0)
const HALF_VIEW_DEGREES := 70.0
const SIGHT_IN_LIGHT := 14.0
const SIGHT_IN_THE_DARK := 4.0
const REACH := 1.5
const WALLS := 1

@export var role := Role.VISITOR
## What its speeds are multiplied by.
@export var fitness := 1.0

var captor: Person
## While the player steers it, the velocity that they ask for.
var steering := Vector3.ZERO
var _speed := 0.0
var _quiet_from := 0.0

@onready var mind: Mind = $Mind
@onready var museum: Museum = owner
@onready var _navigation: NavigationAgent3D = $Navigation


func _ready() -> void:
	var material := StandardMaterial3D.new()
	material.albedo_color = COLOURS[role]
	material.emission_enabled = true
	material.emission = COLOURS[role] * 0.35
	$Body.material_override = material
	$Torch.visible = role == Role.GUARD
	$Name.text = name


func _physics_process(delta: float) -> void:
	$Speech.visible = museum.seconds < _quiet_from
	if museum.world.is_held():
		return
	if captor:
		steering = Vector3.ZERO
		var is_with_the_police := position.distance_to(museum.place_of("Markers", "street")) < 1.6
		go(captor.position, 0.0 if is_with_the_police or position.distance_to(captor.position) < 1.0 else 1.7 / fitness)
	velocity = steering
	if _speed > 0.0 and not _navigation.is_navigation_finished():
		velocity = (Museum.on_the_floor(_navigation.get_next_path_position()) - position).normalized() * _speed
	if velocity:
		rotation.y = lerp_angle(rotation.y, atan2(-velocity.x, -velocity.z), 10.0 * delta)
		move_and_slide()


## Heads for a place, and says whether there is still a way to go.
func go(place: Vector3, speed: float) -> bool:
	_speed = speed * fitness
	if _navigation.target_position != place:
		_navigation.target_position = place
	return not _navigation.is_navigation_finished()


func stop() -> void:
	_speed = 0.0
	# So that the next walk is planned afresh, even to the same place.
	_navigation.target_position = position


func say(words: String) -> void:
	$Speech.text = words
	_quiet_from = museum.seconds + 2.5


func can_see(place: Vector3) -> bool:
	var way := Museum.on_the_floor(place) - position
	if way.length() > (SIGHT_IN_LIGHT if museum.is_lit(place) else SIGHT_IN_THE_DARK):
		return false
	if way.length() > REACH and rad_to_deg(way.angle_to(-basis.z)) > HALF_VIEW_DEGREES:
		return false
	return has_a_line_to(place)


func can_reach(place: Vector3) -> bool:
	return not captor and position.distance_to(Museum.on_the_floor(place)) <= REACH and has_a_line_to(place)


func has_a_line_to(place: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(position + EYES, Museum.on_the_floor(place) + EYES, WALLS)
	return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func catch(other: Person) -> bool:
	if not other.captor and can_reach(other.position):
		other.captor = self
	return other.captor == self
