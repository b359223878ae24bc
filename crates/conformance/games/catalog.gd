extends SandtableAgent
## The catalog that `live.rs` expects.

enum Gait { WALK, RUN_FAST }


## @catalog Goes
## somewhere.
func walk_to(_action: SandtableAction, _place: Vector3, _gait: Gait) -> bool:
	return true


## @catalog
@warning_ignore("unused_parameter")
static func nearest_foe(_within_metres: float) -> SandtableAgent:
	return null


## @catalog
func report(_n: int) -> void:
	pass


func unmarked() -> void:
	pass
