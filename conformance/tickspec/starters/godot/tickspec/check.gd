# Connects a library to tickspec. From the editor, run the scene check.tscn, and then:
#     tickspec check --listen tcp://127.0.0.1:7357
#
# As written, it calls the two placeholders, so the verdict says nothing about your code. Change
# what is marked REPLACE, here and in the two adapters. tickspec's docs/engines.md lists every call.
extends "tickspec.gd"


func _init():
	implementation = "Godot starter on its placeholders (not your code)"  # REPLACE

	# No FSM? Delete the next line, fsm_adapter.gd and placeholder_fsm.gd.
	adapters.fsm = load("res://tickspec/fsm_adapter.gd")
	# No world states? Delete the next line, state_adapter.gd and placeholder_states.gd.
	adapters.state = load("res://tickspec/state_adapter.gd")

	# Only where your library has a limit below the sizes that the kit tries:
	# limits = {"states": 48}
