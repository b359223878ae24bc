class_name SandtableLibrary
extends Resource
## Compiled behaviors, as Sandtable has exported them.

@export_storage var json: String
