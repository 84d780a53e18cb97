"""Makes Python functions of the C calls: their inputs promoted, and their failures raised."""

from functools import cache, partial

import numpy as np
from numpy.linalg import LinAlgError

from . import _native
from ._libraries import NUMPY, Array, library_of, name_of
from ._native import Holds

REALS = {
    "float32": "float32",
    "float64": "float64",
    "complex64": "float32",
    "complex128": "float64",
}
NOT_FINITE = -1
HOST_MEMORIES = (1, 3, 11)  # as DLPack numbers them


_streams: dict[int, object] = {}  # kept alive, as Kokkos waits for each of them when it stops


def function(
    name: str, call: str, signature: str, singular: str = "Singular matrix"
) -> _native.Function:
    """The signature has letters for each operand's own axes, as in "nn, nk -> nk, :statuses"."""
    inputs, results = (
        [operand(text) for text in side.split(",")] for side in signature.split("->")
    )
    prepare = partial(Prepared, name, tuple(holds for _, holds in inputs))
    return _native.Function(name, call, inputs, results, prepare, partial(explain, name, singular))


def operand(text: str) -> tuple[str, Holds]:
    letters, _, holds = text.strip().partition(":")
    return letters, Holds[holds or "scalars"]


def sides(a: Array) -> tuple[int, int]:
    """The rows and columns. Too few axes give zeros, which leaves the error to the call."""
    rows, columns = (0, 0, *np.shape(a))[-2:]
    return rows, columns


def promoted(name: str, types: list[str]) -> str:
    for given in types:
        if given not in REALS and not given.startswith(("int", "uint", "bool")):
            raise TypeError(f"botrys.{name}: array type {given} is unsupported in linalg")
    single = all(REALS.get(given) == "float32" for given in types)
    if any(given.startswith("complex") for given in types):
        return "complex64" if single else "complex128"
    return "float32" if single else "float64"


@cache
def wanted_types(name: str, holds: tuple[Holds, ...], *types: str) -> list[str]:
    scalar = promoted(name, [t for t, h in zip(types, holds, strict=True) if h is Holds.scalars])
    wanted = [
        {Holds.scalars: scalar, Holds.reals: REALS[scalar], Holds.ints: "int32"}[h] for h in holds
    ]
    for found, kind, held in zip(types, wanted, holds, strict=True):
        kinds = ("int", "uint") if held is Holds.ints else ("int", "uint", "bool", "float")
        if held is not Holds.scalars and not found.startswith(kinds):
            raise TypeError(f"botrys.{name}: an array of {found} cannot stand for {kind}")
    return wanted


def converted(name: str, holds: tuple[Holds, ...], given: tuple[Array, ...]) -> tuple[Array, ...]:
    """The inputs in one library, and in the types that the call takes."""
    for like in given:
        if (library := library_of(like)) is not NUMPY:
            break
    arrays = [library.adopt(x, like) for x in given]
    types = [name_of(x.dtype) for x in arrays]
    wanted = wanted_types(name, holds, *types)
    if types == wanted:
        return tuple(arrays)
    return tuple(
        x if found == kind else library.convert(within_range(x, found, kind), kind)
        for x, found, kind in zip(arrays, types, wanted, strict=True)
    )


def within_range(x: Array, found: str, kind: str) -> Array:
    """An index that does not fit in 32 bits must not wrap round to a valid one."""
    if kind != "int32" or not found.endswith("64"):
        return x
    return library_of(x).convert(x, "int64").clip(-1, 2**30)


class Prepared:
    """What a call needs where its inputs are not plain NumPy arrays."""

    def __init__(
        self, name: str, holds: tuple[Holds, ...], given: tuple[Array, ...], out: Array
    ) -> None:
        self.name, self.out = name, out
        self.inputs = converted(name, holds, given)
        self.like = self.inputs[0]
        self.library = library_of(self.like)
        self.subclass = (
            type(given[-1]) if isinstance(given[-1], np.ndarray) and self.library is NUMPY else None
        )
        memory, number = (1, 0) if self.library is NUMPY else self.like.__dlpack_device__()
        gpu = None if memory in HOST_MEMORIES else number
        stream, self.stream = self.library.stream(self.inputs, gpu)
        if gpu is not None:
            _native.start_on_gpu(gpu, self.stream)  # Kokkos keeps to the GPU of the first call
            _streams.setdefault(self.stream, stream)
        self.export = self.library.export
        self.waits = gpu is not None and not self.library.has_streams

    def make(self, maker: str, shape: tuple[int, ...], dtype: str) -> Array:
        """The first result goes to `out`, if there is one."""
        out, self.out = self.out, None
        if out is None:
            result = self.library.make(maker, shape, dtype, self.like)
            return (
                result.view(self.subclass)
                if self.subclass and shape and dtype != "int32"
                else result
            )
        if not self.library.is_writable(out):
            raise ValueError(f"botrys.{self.name}: out is read-only, or of another library")
        if tuple(out.shape) != shape or name_of(out.dtype) != dtype:
            raise ValueError(f"botrys.{self.name}: out must hold {dtype} in the shape {shape}")
        self.library.note_write(out)
        return out

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.make("empty", shape, dtype)

    def zeros(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.make("zeros", shape, dtype)


def explain(name: str, singular: str, statuses: Array) -> None:
    """Raises for the first failure. Input that is not finite just gives NaN, as in NumPy."""
    codes = library_of(statuses).to_host(statuses)
    for place in np.argwhere((codes != 0) & (codes != NOT_FINITE))[:1]:
        code = int(codes[tuple(place)])
        reason = f"{singular}, found in step {code}" if code > 0 else _native.describe(code)
        matrix = f"matrix {place.tolist()}: " if place.size else ""
        raise LinAlgError(f"botrys.{name}: {matrix}{reason}")
