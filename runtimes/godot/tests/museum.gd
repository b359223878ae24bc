extends SceneTree
## Plays the museum's scene, and prints what it saw for the test in Rust to judge.

const NIGHTS := 5

var museum: Museum


func _initialize() -> void:
	for night in NIGHTS:
		await _open(night + 1)
		await _watch_a_night()
	await _open(1)
	await _talk_to_the_guards()
	await _open(1)
	await _play_the_thief()
	quit()


func _open(run_seed: int) -> void:
	if museum:
		museum.queue_free()
		await process_frame
		await process_frame
	museum = load("res://museum.tscn").instantiate()
	museum.get_node("World").run_seed = run_seed
	museum.get_node("World").attach_to_editor = false
	root.add_child(museum)
	await museum.get_node("World").ticked


func _person(person: String) -> Person:
	return museum.get_node("People/" + person)


func _wait(seconds: float) -> void:
	var end := museum.seconds + seconds
	while museum.seconds < end:
		await museum.world.ticked


func _watch_a_night() -> void:
	var seen := {}
	var walls := 0
	for guard: String in ["Ann", "Ben"]:
		_person(guard).mind.alert.connect(func(_place: Vector3, _sender: Mind) -> void: seen["the signal"] = true)
	while museum.seconds < 70.0:
		var before := museum.people.map(func(person: Person) -> Vector3: return person.position)
		await museum.world.ticked
		for nth in before.size():
			walls += int(not museum.people[nth].has_a_line_to(before[nth]))
			if museum.people[nth].role == Person.Role.GUARD:
				for behavior in museum.people[nth].mind.stack():
					seen[behavior] = true
	var thief := _person("Thief")
	var is_outside := thief.captor != null and thief.position.z > 0.0
	print("night: through walls %d; led out %s; %s" % [walls, is_outside, ", ".join(seen.keys())])
	museum.world.save_flight_recording("res://museum.sandflight")


func _talk_to_the_guards() -> void:
	var ann := _person("Ann")
	var ben := _person("Ben")
	_person("Thief").mind.halt()
	print("sight: across the hall %s, through a wall %s" % [ann.can_see(Vector3(16, 0, -3)), ann.can_see(Vector3(15, 0, -10))])
	await _wait(0.5)
	ann.mind.send(Mind.EventName.ALERT, [Vector3(2, 0, -2)])
	await _wait(0.3)
	print("told: Ann answers %s, Ben %s" % [ann.mind.stack()[1] in ["GoAndHelp", "GuardTheExit"], ben.mind.stack()[1]])
	ben.mind.frequency = 100
	ben.mind.set_behavior(Mind.BehaviorName.FLEE, [Vector3(15, 0, -14.5)])
	await _wait(12.0)
	print("slowed: Ben is behind the jewel %s" % (ben.position.distance_to(Vector3(15, 0, -14.5)) < 0.5))
	ben.mind.set_global("calmness", 0.25)
	var saved := museum.world.snapshot()
	ben.mind.set_global("calmness", 0.75)
	print("restored: losses %d, calmness %s" % [museum.world.restore(saved).size(), ben.mind.get_global("calmness")])
	print("reloaded: losses %d" % museum.world.reload(museum.world.library).size())


func _play_the_thief() -> void:
	Input.action_press("ui_right")
	await _wait(2.0)
	Input.action_release("ui_right")
	var thief := _person("Thief")
	print("played: inside %s, behaviors %d" % [thief.position.x > 1.0, thief.mind.stack().size()])
