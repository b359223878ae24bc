extends SceneTree
## Plays the museum's scene, and prints what is being said.


func _initialize() -> void:
	var museum: Museum = load("res://museum.tscn").instantiate()
	root.add_child(museum)
	while true:
		await RenderingServer.frame_post_draw
		for person in museum.people:
			if person.get_node("Speech").visible:
				print("%s says: %s" % [person.name, person.get_node("Speech").text])
