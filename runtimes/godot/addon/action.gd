class_name SandtableAction
extends RefCounted
## One start of a lasting action.

## The agent has left the action unfinished.
signal cancelled
## Another behavior has come on top of the action, or has ended again.
signal suspension_changed(is_suspended: bool)
signal _stepped

enum Progress { RUNNING, DONE, FAILED }

## The time that the agent's last turn stood for. A slowed agent's is more than a tick's.
var seconds := 0.0
var is_cancelled := false
var is_suspended := false
var _progress := Progress.RUNNING


## Waits for the agent's next turn, and says whether the action is to go on.
func step() -> bool:
	if not is_cancelled:
		await _stepped
	return not is_cancelled


## Waits so many seconds of the agent's own time, and says whether the action is to go on.
func wait(duration: float) -> bool:
	while duration > 0.0001 and await step():
		duration -= seconds
	return not is_cancelled


func _run(method: Callable, arguments: Array) -> void:
	var has_succeeded: Variant = await method.callv([self] + arguments)
	_progress = Progress.FAILED if has_succeeded is bool and not has_succeeded else Progress.DONE


func _poll(elapsed: float) -> Progress:
	seconds = elapsed
	_stepped.emit()
	return _progress


func _cancel() -> void:
	is_cancelled = true
	cancelled.emit()
	_stepped.emit()
