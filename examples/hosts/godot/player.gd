extends Label
## Lets the player take the thief over from his chart, and says how the night has ended.

const WALK := 1.6
const RUN := 3.4

var _is_playing := false

@onready var museum: Museum = owner
@onready var thief: Person = museum.get_node("People/Thief")


func _physics_process(_delta: float) -> void:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	if way and not _is_playing:
		_is_playing = true
		thief.mind.halt()
	thief.steering = Vector3(way.x, 0, way.y) * (RUN if Input.is_key_pressed(KEY_SHIFT) else WALK)
	if thief.captor:
		text = "The thief is caught. R starts again."
	elif museum.holder_of("jewel") == thief and thief.can_reach(museum.place_of("Markers", "getaway")):
		text = "The thief gets away. R starts again."


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if event is InputEventMouseButton:
		var camera := get_viewport().get_camera_3d()
		var place: Variant = Plane.PLANE_XZ.intersects_ray(camera.position, camera.project_ray_normal(event.position))
		if place:
			museum.throw(thief, "coin", place)
	elif event is InputEventKey:
		match event.keycode:
			KEY_E:
				_use_what_is_near()
			KEY_R:
				get_tree().reload_current_scene()
			KEY_F9 when museum.world.save_flight_recording():
				text = "Saved %s" % ProjectSettings.globalize_path("user://last.sandflight")


func _use_what_is_near() -> void:
	for item: String in museum.homes:
		museum.pick_up(thief, item)
	for device: String in museum.switches:
		museum.use(thief, device)
