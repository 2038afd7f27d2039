# A stand-in, so that the starter runs before it is connected to your library. Delete it then.

var running = false
var current = ""
var time_in_state = 0.0

var _states = {}
var _transitions = []
var _listeners = {}
var _last_handle = 0
var _transitions_run = 0
# The running step first, then the calls of `go` that wait for it.
var _steps = []


func set_up(initial, states, transitions):
	current = initial
	_states = states
	_transitions = transitions
	for each in transitions:
		if not states.has(each.to) or not (each.from == "*" or states.has(each.from)):
			return ERR_DOES_NOT_EXIST
	return OK if states.has(initial) else ERR_DOES_NOT_EXIST


func start(context):
	running = true
	return _run_in_turn("_enter", [context, null])


func update(context, dt):
	time_in_state += dt
	var before = _transitions_run
	var to = _states[current].update(context, time_in_state, dt)
	if to is int:
		return to
	if _transitions_run != before:
		return OK  # The hook called `go`, which ends the update.
	return _ask_guards(context) if to == null else go(context, to)


func go(context, to):
	if not _states.has(to):
		return ERR_DOES_NOT_EXIST
	return _run_in_turn("_change", [context, to])


func is_in(state):
	return state == current


func snapshot():
	return {"running": running, "current": current, "time_in_state": time_in_state}


func add_listener(listener):
	_last_handle += 1
	_listeners[_last_handle] = listener
	return _last_handle


func remove_listener(handle):
	_listeners.erase(handle)


func _ask_guards(context):
	for each in _transitions:
		if each.from == "*" or each.from == current:
			var answer = each.guard.passes(context, time_in_state)
			if answer is int:
				return answer
			if answer:
				return go(context, each.to)
	return OK


func _run_in_turn(method, arguments):
	_steps.append([method, arguments])
	if _steps.size() > 1:
		return OK
	var error = OK
	while error == OK and _steps.size() > 0:
		error = callv(_steps[0][0], _steps[0][1])
		_steps.pop_front()
	_steps.clear()
	return error


func _enter(context, from):
	return _states[current].enter(context, 0.0, from)


func _change(context, to):
	var from = current
	if to == from:
		return OK
	var error = _states[from].exit(context, time_in_state, to)
	if error != OK:
		return error
	current = to
	time_in_state = 0.0
	_transitions_run += 1
	error = _enter(context, from)
	for listener in _listeners.values():
		if error == OK:
			error = listener.changed(from, to, context)
	return error
