# The base class of the states of brain.gd.


func on_enter(_actor, _from: String) -> void:
	pass


func on_tick(_actor, _dt: float) -> String:
	return ""


func on_exit(_actor, _to: String) -> void:
	pass
