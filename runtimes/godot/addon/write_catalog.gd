extends SceneTree
## Writes game.sandcatalog from the script that is named after `--`, for Sandtable's editor to take in.
##
## It has each method whose documentation comment begins with "@catalog". The rest of that comment is its help.

const PLAIN := {
	TYPE_BOOL: "bool", TYPE_INT: "int", TYPE_FLOAT: "float", TYPE_STRING: "text", TYPE_STRING_NAME: "text",
	TYPE_VECTOR2: "vector", TYPE_VECTOR3: "vector", TYPE_ARRAY: "list",
	TYPE_PACKED_STRING_ARRAY: "list", TYPE_PACKED_VECTOR3_ARRAY: "list",
}

var _script: GDScript
var _enums := {}


func _init() -> void:
	var paths := OS.get_cmdline_user_args()
	_script = load(paths[0]) if paths.size() == 1 else null
	if not _script:
		printerr("Name one script after --, such as res://guard.gd")
		quit(1)
		return
	var functions := []
	for found in RegEx.create_from_string(r"(?m)^## @catalog\b(.*\n(?:##.*\n)*)(?:[@#].*\n|\s*\n)*(?:@\S+ +)*(?:static +)?func +(\w+)").search_all(_script.source_code):
		var help := " ".join(found.get_string(1).replace("##", " ").replace("\n", " ").strip_escapes().split(" ", false))
		functions.append(_described(found.get_string(2), help))
	var marks := RegEx.create_from_string(r"(?m)^\s*## *@catalog\b").search_all(_script.source_code).size()
	if marks != functions.size():
		printerr("%d of the marks are on no method. Put \"## @catalog\" at the start of the line above a method of the script itself." % (marks - functions.size()))
		quit(1)
		return
	var enums := _enums.keys().map(func(key: String) -> Array: return [key, _enums[key]])
	var catalog := {"sandtable_catalog": 1, "enums": enums, "handles": [], "functions": functions}
	var file := FileAccess.open("res://game.sandcatalog", FileAccess.WRITE)
	var is_written := file != null and file.store_line(JSON.stringify(catalog, " ", false))
	print("game.sandcatalog has %d actions and predicates." % functions.size() if is_written else "game.sandcatalog cannot be written.")
	quit(0 if is_written else 1)


func _described(method_name: String, help: String) -> Dictionary:
	var method: Dictionary = _script.get_script_method_list().filter(func(it: Dictionary) -> bool: return it.name == method_name)[0]
	var given: Array = method.args
	var is_lasting: bool = not given.is_empty() and given[0]["class_name"] == &"SandtableAction"
	var answer: Dictionary = method["return"]
	var has_answer: bool = not is_lasting and (answer.type != TYPE_NIL or answer.usage & PROPERTY_USAGE_NIL_IS_VARIANT != 0)
	return {
		"name": method_name,
		"help": help,
		"lasting": is_lasting,
		"parameters": given.slice(int(is_lasting)).map(func(it: Dictionary) -> Array: return [it.name.lstrip("_"), _name_of(it)]),
		"returns": _name_of(answer) if has_answer else null,
	}


func _name_of(type: Dictionary) -> String:
	var own_name: String = Array(str(type["class_name"]).split("."))[-1]
	if type.usage & PROPERTY_USAGE_CLASS_IS_ENUM and _script.get(own_name) is Dictionary:
		_enums[own_name] = _script.get(own_name).keys()
		return own_name
	return "agent" if own_name == "SandtableAgent" else PLAIN.get(type.type, "any")
