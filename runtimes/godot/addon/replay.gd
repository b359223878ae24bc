extends SceneTree
## Replays the traces of this export, or of each folder that is named after `--`, against its library.


func _init() -> void:
	var folders := OS.get_cmdline_user_args()
	var matched := 0
	var code := 0
	for folder in folders if not folders.is_empty() else PackedStringArray(["res://"]):
		var library := FileAccess.get_file_as_string(folder.path_join("library.json"))
		var traces := folder.path_join("traces")
		for file in DirAccess.get_files_at(traces):
			if file.ends_with(".sandtrace"):
				var difference := SandtableRuntime.replay(library, FileAccess.get_file_as_bytes(traces.path_join(file)))
				if difference.is_empty():
					matched += 1
				else:
					printerr("%s: %s" % [traces.path_join(file), difference])
					code = 1
	print("Traces that match: %d" % matched)
	quit(code if matched > 0 else 1)
