extends SceneTree
## The game that `live.rs` describes.


class Game extends BehaviorsAgent:
	var longest := 0.0

	func report(n: int) -> void:
		print("report %d" % n)

	func work(action: SandtableAction) -> bool:
		while await action.step():
			longest = maxf(longest, action.seconds)
		return false


var world := SandtableWorld.new()
var ann := Game.new()


func _initialize() -> void:
	var is_live := "attach" in OS.get_cmdline_user_args()
	world.library = load("res://behaviors/library.tres")
	world.charts = load("res://behaviors/charts.tres")
	world.attach_to_editor = is_live
	world.process_mode = Node.PROCESS_MODE_DISABLED
	var body := Node3D.new()
	body.name = "ann"
	ann.behavior = "Main" if is_live else Game.BehaviorName.LISTEN
	body.add_child(ann)
	root.add_child(world)
	root.add_child(body)
	await process_frame
	await process_frame
	while is_live:
		world.tick()
		if world.is_held():
			print("held")
		await process_frame
	_talk()
	ann.halt()
	quit()


func _talk() -> void:
	world.advance(0.4)
	world.send("all", "Hit", [7])
	world.advance(0.4)
	ann.send_message("kind", 8)
	world.advance(0.4)
	world.set_shared("all", "level", 3)
	world.post("board", "key", 4)
	print("shared %d, board %d" % [world.get_shared("all", "level"), world.read_board("board", "key")])
	ann.push_behavior("Say", [5])
	print("stack ", " ".join(ann.stack()))
	world.advance(0.4)
	ann.start_parallel("Say", [6])
	ann.start_parallel("Main")
	ann.stop_parallel("Main")
	ann.priority = 2
	ann.frequency = 100
	world.advance(1.8)
	print("longest poll %d ms" % roundi(ann.longest * 1000))
	ann.set_behavior("Say", [9])
	ann.tick_agent()
	print("agent %d is %s, after %d ticks" % [world.agents.keys()[0], ann.body.name, world.runtime.ticks()])
	world.save_flight_recording("res://talk.sandflight")
	ann.left_out_of_flight_recording = true
	world.adopt(ann.agent_id, ann)
	print("losses %d" % world.reload(world.library).size())
