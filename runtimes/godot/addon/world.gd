class_name SandtableWorld
extends Node
## A run of a library, which ticks at its own rate in the physics step.
##
## Whatever an action tells the run is carried out when the tick has ended.

signal ticked
## A behavior has created an agent. Give [method adopt] a node for it before its first turn.
signal agent_created(id: int, agent_name: String)

const GROUP := &"sandtable_worlds"

@export var library: SandtableLibrary
## The same seed and the same answers give the same run.
@export var run_seed := 1
## Whether Sandtable's editor may attach. It never does in a release build.
@export var attach_to_editor := false
## With these the flight recorder is on, and is saved when an error stops an agent.
@export var charts: SandtableCharts
@export var flight_seconds := 120.0

var runtime := SandtableRuntime.new()
## The nodes of the agents, by their ids.
var agents := {}
var _actions := {}
var _methods := {}
var _has_flight_recorder := false
var _is_busy := false
var _waiting: Array[Callable] = []


func _enter_tree() -> void:
	add_to_group(GROUP)


func _ready() -> void:
	if not library:
		push_error("%s has no library. Give it the export's library.tres." % get_path())
	set_physics_process(library != null and runtime.open(library.json, run_seed))
	if is_physics_processing():
		_begin_debugging()


func _physics_process(delta: float) -> void:
	advance(delta)


## Runs as many ticks as fit into the time that has passed. The rest counts towards the next.
func advance(seconds: float) -> void:
	for _tick in runtime.ticks_due(seconds):
		tick()


## Runs one tick, unless the editor holds the run.
func tick() -> void:
	if runtime.is_recording() and not runtime.is_held():
		_report_positions()
	var before := runtime.ticks()
	_between_ticks(runtime.tick.bind(self))
	if runtime.ticks() > before:
		_signal_news()
		ticked.emit()


## Whether the editor has paused the run. A game may freeze its agents' bodies meanwhile.
func is_held() -> bool:
	return runtime.is_held()


## Sends an event to an agent, or to each member of the group that a text names.
func send(to: Variant, event: String, values := []) -> void:
	_between_ticks(func() -> void: runtime.send(to, event, values))


func send_message(to: Variant, kind: Variant, data: Variant = null) -> void:
	_command("SendMessage", [to, kind, data])


func get_shared(group: String, variable: String) -> Variant:
	return runtime.get_shared(group, variable, self)


func set_shared(group: String, variable: String, value: Variant) -> void:
	_command("SetShared", [group, variable, value])


func read_board(board: String, key: String) -> Variant:
	return runtime.read_board(board, key, self)


func post(board: String, key: String, value: Variant) -> void:
	_command("Post", [board, key, value])


## The whole state of the run, for a saved game.
func snapshot() -> String:
	return runtime.snapshot()


## Goes on from a snapshot of a run whose agents joined in the same order, and gives what it lost.
## A method that awaits cannot be saved, so each lasting action that was under way fails.
func restore(saved: String) -> PackedStringArray:
	for action: SandtableAction in _actions.values():
		action._cancel()
	_actions.clear()
	var losses := runtime.restore(saved, self)
	_begin_debugging()
	return losses


## Goes on in an edited library, and gives all that could not be carried over.
func reload(edited: SandtableLibrary) -> PackedStringArray:
	library = edited
	return runtime.reload(edited.json, self)


## Writes the last minutes to a file that Sandtable opens, and says whether it could.
func save_flight_recording(path := "user://last.sandflight") -> bool:
	var bytes := runtime.flight_recording()
	var file := FileAccess.open(path, FileAccess.WRITE) if not bytes.is_empty() else null
	return file != null and file.store_buffer(bytes)


## Makes a node that is not in the tree yet the agent that a behavior has created.
func adopt(id: int, agent: SandtableAgent) -> void:
	agent.world = self
	agent.agent_id = id
	agents[id] = agent
	_methods.merge(agent._methods())
	_leave_out_if_asked(agent)


func _begin_debugging() -> void:
	if charts:
		runtime.start_flight_recorder(flight_seconds, charts.json)
		_has_flight_recorder = true
		for agent: SandtableAgent in agents.values():
			_leave_out_if_asked(agent)
	if attach_to_editor and OS.is_debug_build():
		runtime.attach("")


func _leave_out_if_asked(agent: SandtableAgent) -> void:
	if _has_flight_recorder and agent.left_out_of_flight_recording:
		agent._command("LeaveOut", [])


func _add(agent: SandtableAgent) -> void:
	var spawn := func() -> void:
		if runtime.require(agent._signatures()):
			var id := runtime.spawn(agent, agent.body.name if agent.body == agent.get_parent() else agent.name)
			if id != 0:
				adopt(id, agent)
	_between_ticks(spawn)


func _remove(agent: SandtableAgent) -> void:
	var id := agent.agent_id
	agent.agent_id = 0
	if agents.erase(id):
		_between_ticks(runtime.despawn.bind(id, self))


func _command(command: String, given: Array) -> void:
	_between_ticks(runtime.command.bind(command, given, self))


func _between_ticks(work: Callable) -> void:
	_waiting.append(work)
	if _is_busy:
		return
	_is_busy = true
	while not _waiting.is_empty():
		_waiting.pop_front().call()
	_is_busy = false


func _report_positions() -> void:
	for id: int in agents:
		var body: Node = agents[id].body
		if body is Node3D:
			var ahead: Vector3 = -body.global_basis.z
			runtime.report_position(id, body.global_position.x, -body.global_position.z, rad_to_deg(atan2(-ahead.z, ahead.x)))
		elif body is Node2D:
			runtime.report_position(id, body.global_position.x, -body.global_position.y, -body.global_rotation_degrees)


func _signal_news() -> void:
	for news: Array in runtime.take_events(self):
		var agent: SandtableAgent = agents.get(news[0])
		if agent:
			agent.event_received.emit(news[1], news[2], news[3])
			if agent._signals().has(news[1]):
				agent.callv("emit_signal", [agent._signals()[news[1]]] + news[2] + [news[3]])
	var faults := runtime.take_faults()
	for id: int in faults:
		push_error("An error has stopped %s: %s" % [agents[id].get_path() if agents.has(id) else id, faults[id]])
		if agents.has(id):
			agents[id].stopped.emit(faults[id])
	if not faults.is_empty():
		save_flight_recording()


# The runtime calls the rest.


func _method(id: int, function: String) -> Callable:
	var agent: SandtableAgent = agents.get(id)
	if agent and agent.has_method(_methods.get(function, function)):
		return Callable(agent, _methods.get(function, function))
	runtime.raise("the agent has no node, or its node has no method for `%s`" % function)
	return Callable()


func _call(id: int, function: String, given: Array) -> Variant:
	var method := _method(id, function)
	return method.callv(given) if method.is_valid() else null


func _start(id: int, action: int, function: String, given: Array) -> void:
	var method := _method(id, function)
	if method.is_valid():
		_actions[action] = SandtableAction.new()
		_actions[action]._run(method, given)


func _poll(action: int, seconds: float) -> int:
	var progress: int = _actions[action]._poll(seconds) if _actions.has(action) else SandtableAction.Progress.FAILED
	if progress != SandtableAction.Progress.RUNNING:
		_actions.erase(action)
	return progress


func _cancel(action: int) -> void:
	var cancelled: SandtableAction = _actions.get(action)
	if _actions.erase(action):
		cancelled._cancel()


func _suspend(action: int, is_suspended: bool) -> void:
	if _actions.has(action):
		_actions[action].is_suspended = is_suspended
		_actions[action].suspension_changed.emit(is_suspended)


func _created(id: int, agent_name: String) -> void:
	agent_created.emit(id, agent_name)


func _destroyed(id: int) -> void:
	if agents.has(id):
		agents[id].agent_id = 0
		agents.erase(id)
