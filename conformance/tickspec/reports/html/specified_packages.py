"""The two packages that the rules specify, and what each of their exports became here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Export:
    theirs: str
    ours: str
    rules: str
    """Ids, parted by spaces. `area.*` stands for a whole area."""


@dataclass(frozen=True)
class Source:
    system: str
    package: str
    basis: str
    module: str
    exports: tuple[Export, ...]


_STATE_EXPORTS = (
    Export("`defineState`", "`define_state`", "define.*"),
    Export(
        "`StateToken`: `name`, `variants`, `nameToIdx`, `defaultValue`",
        "`StateToken`: `name`, `variants`, `indices`, `default`",
        "define.token",
    ),
    Export("`StateTokenVariant`", "The type argument of `StateToken`", ""),
    Export("`StateTokenName`", "None: a token's `name` is plain text", ""),
    Export("`setNextState`", "`set_next_state`", "request.* error.not-registered error.invalid-variant"),
    Export("`setNextStateForce`", "`set_next_state_force`", "pipeline.force request.last-wins"),
    Export("`getState`", "`get_state`", "request.initial request.deferred pipeline.flip"),
    Export("`getPreviousState`", "`get_previous_state`", "request.initial pipeline.idle pipeline.flip"),
    Export("`registerStatesPlugin`", "`register_states_plugin`", "plugin.* pipeline.* schedule.*"),
    Export("`statePlugin`", "`state_plugin`, which `create_app` installs", "plugin.app"),
    Export("`despawnOnExit`, `despawnOnEnter`", "`despawn_on_exit`, `despawn_on_enter`", "scope.*"),
    Export("`addOnExit`, `addOnEnter`", "`add_on_exit`, `add_on_enter`", "callback.* throw.*"),
    Export("`OnExit`, `OnEnter`", "`on_exit`, `on_enter`", "callback.labels"),
    Export("`StateCallback`", "`StateCallback`", "callback.match"),
    Export("`UnsubscribeHandle`", "`UnsubscribeHandle`", "callback.unsubscribe callback.handles"),
    Export(
        "`StateError`, `StateErrorCode`, `StateErrorDetail`",
        "`StateError`, `StateErrorCode`, `StateErrorDetail`",
        "error.*",
    ),
)
_FSM_EXPORTS = (
    Export(
        "`FSM`: `initial`, `states`",
        "`FSM`: `initial`, `states`; or a shared `Definition`",
        "fsm.build fsm.build-unknown fsm.any-text fsm.machines-apart",
    ),
    Export(
        "A state: `enter`, `update`, `exit`",
        "`State`: `enter`, `update`, `exit`",
        "fsm.hook-order fsm.update-requests fsm.self-request fsm.context fsm.hook-throws",
    ),
    Export(
        "`transitions`: `from`, `to`, `when`",
        "`Transition`: `source`, `to`, `when`",
        "fsm.guards-in-order fsm.guards-from fsm.wildcard fsm.self-guard",
    ),
    Export("`start`", "`start`", "fsm.start fsm.start-enters fsm.start-quiet"),
    Export("`update`", "`update`", "fsm.update-once fsm.one-step"),
    Export(
        "`go`",
        "`go`",
        "fsm.go fsm.go-current fsm.unknown-target fsm.go-in-update fsm.go-in-enter fsm.run-to-completion",
    ),
    Export("`current`, `is`", "`current`, `is_in`", "fsm.start fsm.is"),
    Export(
        "`timeInState`, `info.time`",
        "`time_in_state`, and `time` of `Info`",
        "fsm.time fsm.time-includes-dt fsm.time-resets",
    ),
    Export(
        "`onChange`",
        "`on_change`",
        "fsm.on-change fsm.on-change-unsubscribe fsm.on-change-order fsm.on-change-snapshot",
    ),
    Export("`snapshot`", "`snapshot`", "fsm.snapshot fsm.snapshot-detached"),
)

SOURCES = (
    Source(
        "state",
        "@forgeax/engine-state",
        "The rules for world states rest on this package's published description and, where that has two "
        "readings, on the package itself.",
        "tickstate",
        _STATE_EXPORTS,
    ),
    Source(
        "fsm",
        "miaoda-game-fsm-core",
        "The rules for the FSM rest on this package's published description alone. The package itself has "
        "not been run against them.",
        "tickstate.fsm",
        _FSM_EXPORTS,
    ),
)
