class_name SandtableCharts
extends Resource
## A library's charts, with which a flight recording opens without the project.

@export_storage var json: String
