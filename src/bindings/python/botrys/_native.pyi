from collections.abc import Callable
from enum import Enum
from typing import Any

class Holds(Enum):
    scalars = 0
    triangles = 1
    reals = 2
    ints = 3
    statuses = 4

class Function:
    def __init__(
        self,
        name: str,
        call: str,
        inputs: list[tuple[str, Holds]],
        results: list[tuple[str, Holds]],
        prepare: Callable[[tuple[Any, ...], Any], object],
        explain: Callable[[Any], None],
        /,
    ) -> None: ...
    def __call__(
        self,
        inputs: tuple[Any, ...],
        out: object = None,
        extent: int = 0,
        order: int = 0,
        op: int = 0,
        upper: bool = False,
        unit_diagonal: bool = False,
        periodic: bool = False,
        tolerance: float = 0.0,
        rotation: bool = False,
        function: int = 0,
        exponent: float = 0.0,
    ) -> Any: ...  # noqa: ANN401

def describe(status: int) -> str: ...
def start_on_gpu(device: int, stream: int) -> None: ...
def version() -> str: ...
