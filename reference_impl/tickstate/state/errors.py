"""The four state errors. Each has a class, so that `code` narrows `detail` for a type checker."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum
from typing import Generic, Literal, TypeVar

from tickstate.errors import PicklableError

StateErrorCode = Literal[
    "state-already-defined", "state-not-registered", "invalid-variant", "state-default-required"
]


@dataclass(frozen=True)
class AlreadyDefinedDetail:
    name: str
    first_defined_at: str


@dataclass(frozen=True)
class NotRegisteredDetail:
    name: str


@dataclass(frozen=True)
class InvalidVariantDetail:
    name: str
    got: object
    valid: tuple[object, ...]


@dataclass(frozen=True)
class DefaultRequiredDetail:
    name: str
    variants: tuple[object, ...]


StateErrorDetail = AlreadyDefinedDetail | NotRegisteredDetail | InvalidVariantDetail | DefaultRequiredDetail


Code = TypeVar("Code", bound=StateErrorCode, covariant=True)
Detail = TypeVar("Detail", bound=StateErrorDetail, covariant=True)


class StateError(PicklableError, Generic[Code, Detail]):
    """Always one of the four subclasses."""

    # Declared, since pyright narrows by no attribute whose type it had to infer.
    code: Code
    detail: Detail

    def __init__(self, code: Code, detail: Detail, expected: str, hint: str) -> None:
        super().__init__(f"{code}: expected {expected}. {hint}")
        self.code = code
        self.detail = detail
        self.expected = expected
        self.hint = hint


class AlreadyDefinedError(StateError[Literal["state-already-defined"], AlreadyDefinedDetail]):
    def __init__(self, name: str, first_defined_at: str) -> None:
        super().__init__(
            "state-already-defined",
            AlreadyDefinedDetail(name, first_defined_at),
            "a name that no other state has",
            f"{name!r} was first defined at {first_defined_at}. Import that token, or choose another name.",
        )


class NotRegisteredError(StateError[Literal["state-not-registered"], NotRegisteredDetail]):
    def __init__(self, name: str) -> None:
        super().__init__(
            "state-not-registered",
            NotRegisteredDetail(name),
            f"a world whose state plugin knows {name!r}",
            "Use create_app(), or call register_states_plugin(world) first.",
        )


class InvalidVariantError(StateError[Literal["invalid-variant"], InvalidVariantDetail]):
    def __init__(self, name: str, got: object, valid: Sequence[object]) -> None:
        by_text = {variant_text(variant): variant for variant in valid}
        nearest = get_close_matches(variant_text(got), by_text, n=1)
        super().__init__(
            "invalid-variant",
            InvalidVariantDetail(name, got, tuple(valid)),
            f"a variant of {name!r}, not {got!r}",
            f"Did you mean {by_text[nearest[0]]!r}?" if nearest else "Use one of the token's variants.",
        )


class DefaultRequiredError(StateError[Literal["state-default-required"], DefaultRequiredDetail]):
    def __init__(self, name: str, variants: Sequence[object]) -> None:
        super().__init__(
            "state-default-required",
            DefaultRequiredDetail(name, tuple(variants)),
            f"at least one variant for {name!r}, and none twice",
            "List each variant once. The first is the default.",
        )


AnyStateError = AlreadyDefinedError | NotRegisteredError | InvalidVariantError | DefaultRequiredError


def variant_text(variant: object) -> str:
    return variant.name if isinstance(variant, Enum) else str(variant)
