"""The result of a call whose failure is an ordinary outcome."""

from dataclasses import dataclass
from typing import ClassVar, Generic, Literal, NoReturn, TypeVar

T = TypeVar("T", covariant=True)
E = TypeVar("E", bound=Exception, covariant=True)


@dataclass(frozen=True)
class Ok(Generic[T]):
    value: T
    ok: ClassVar[Literal[True]] = True
    error: ClassVar[None] = None

    def __bool__(self) -> Literal[True]:
        return True

    def unwrap(self) -> T:
        return self.value


@dataclass(frozen=True)
class Err(Generic[E]):
    error: E
    ok: ClassVar[Literal[False]] = False
    value: ClassVar[None] = None

    def __bool__(self) -> Literal[False]:
        return False

    def unwrap(self) -> NoReturn:
        raise self.error


Result = Ok[T] | Err[E]
