"""Wrote the pickle and the list of names beside this file. Run it only with tickstate of commit 9543c22."""

import ast
import operator
import pickle
from pathlib import Path

import tcod.ecs

import tickstate
from tickstate import create_app, define_state, despawn_on_enter, despawn_on_exit
from tickstate.fsm import FSM, State, Transition
from tickstate.hosts.tcod import TcodHost

HERE = Path(__file__).parent

level = define_state("Level", ["menu", "play", "over"])
registry = tcod.ecs.Registry()
host = create_app(TcodHost(registry)).world
for name in "button", "splash", "hero":
    registry[name].components[str] = name
despawn_on_exit(host, registry["button"], level, "menu")
despawn_on_enter(host, registry["splash"], level, "over")
mind = FSM("idle", {"idle": State(), "run": State()}, [Transition("idle", "run", operator.is_not)])
mind.start(None)
registry["hero"].components["mind", object] = mind
(HERE / "registry.pickle").write_bytes(pickle.dumps(registry))

package, names = Path(tickstate.__file__).parent, []
for path in sorted(package.rglob("[!_]*.py")):
    module = ".".join(path.relative_to(package.parent).with_suffix("").parts)
    for node in ast.parse(path.read_bytes()).body:
        name = (
            getattr(node.targets[0], "id", "_")
            if isinstance(node, ast.Assign)
            else getattr(node, "name", "_")
        )
        name = node.target.id if isinstance(node, ast.AnnAssign) else name
        names += [] if name.startswith("_") else [f"{module}:{name}"]
for module in tickstate, tickstate.ecs, tickstate.fsm:
    names += [f"{module.__name__}:{name}" for name in module.__all__]
(HERE / "names.txt").write_text("\n".join(names) + "\n", "utf-8")
