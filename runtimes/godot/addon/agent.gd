class_name SandtableAgent
extends Node
## An agent. It is in the run for as long as it is in the tree. An export's catalog.gd extends this.

## Any event has reached this agent. Its sender is null if the game sent it.
signal event_received(event: String, arguments: Array, sender: SandtableAgent)
## An error has stopped this agent.
signal stopped(error: String)

## Without one, it joins the scene's first.
@export var world: SandtableWorld
## What it moves, and what the editor draws. Without one, that is its parent.
@export var body: Node
@export var behavior := ""
@export var arguments := []
## First values of globals, attributes and descriptors, by name.
@export var globals := {}
## What its attributes are drawn from, and which member it is, from 1.
@export var population := ""
@export var individual := 1
## From 0 for every tick to 100 for the longest update period. A negative one freezes it.
@export_range(-1, 100) var frequency := 0:
	set(value):
		frequency = value
		_command("SetFrequency", [value])
## Lower numbers run first.
@export var priority := 0:
	set(value):
		priority = value
		_command("SetPriority", [value])
## Whether the flight recorder keeps only what it does to others, which suits a crowd.
@export var left_out_of_flight_recording := false

## Its number in the run, or 0 while it is not in one.
var agent_id := 0
var _warned := {}


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			_join.call_deferred()
		NOTIFICATION_EXIT_TREE when is_instance_valid(world):
			world._remove(self)


## Sends this agent an event, which it hears on its next turn.
func send(event: String, values := []) -> void:
	world.send(self, event, values)


func send_message(kind: Variant, data: Variant = null) -> void:
	_command("SendMessage", [kind, data])


## Reads a global, an attribute or a descriptor. An action or a predicate cannot, as the tick is under way.
func get_global(global: String) -> Variant:
	return world.runtime.get_global(agent_id, global, world)


func set_global(global: String, value: Variant) -> void:
	world._between_ticks(func() -> void: world.runtime.set_global(agent_id, global, value))


## Replaces its main stack, and so also restarts it if it has finished or stopped.
func set_behavior(behavior_name: String, values := []) -> void:
	_command("SetBehavior", [behavior_name] + values)


## Puts a behavior on top of its main stack, which goes on when that has ended.
func push_behavior(behavior_name: String, values := []) -> void:
	_command("PushBehavior", [behavior_name] + values)


func start_parallel(behavior_name: String, values := []) -> void:
	_command("StartParallel", [behavior_name] + values)


func stop_parallel(behavior_name: String) -> void:
	_command("StopParallel", [behavior_name])


## Ends all its behaviors where they are.
func halt() -> void:
	world._between_ticks(func() -> void: world.runtime.halt(agent_id, world))


## Gives it a turn now, even if it is frozen. The clock does not move.
func tick_agent() -> void:
	_command("TickAgent", [])


## The names of the behaviors on its main stack, from the base upward.
func stack() -> PackedStringArray:
	return world.runtime.stack(agent_id)


## Within an action or a predicate, ends it in an error, which goes to the behavior's catch node or stops the agent.
func raise(error: String) -> void:
	world.runtime.raise(error)


func _join() -> void:
	if not is_inside_tree() or agent_id != 0:
		return
	body = body if body else get_parent()
	world = world if world else get_tree().get_first_node_in_group(SandtableWorld.GROUP)
	if world:
		world._add(self)
	else:
		push_error("%s has no SandtableWorld to join. Add one to the scene." % get_path())


func _command(command: String, given: Array) -> void:
	if agent_id != 0:
		world._command(command, [self] + given)


func _lacks(method: String) -> void:
	if not _warned.has(method):
		_warned[method] = true
		push_warning("%s does not override %s yet." % [get_path(), method])


func _signatures() -> PackedStringArray:
	return []


func _methods() -> Dictionary:
	return {}


func _signals() -> Dictionary:
	return {}
