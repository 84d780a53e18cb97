"""The little that botrys asks of each array library."""

import sys
from functools import cache
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any
"""An array of NumPy, PyTorch, CuPy or JAX; as an input, also whatever NumPy can make one of."""


@cache
def name_of(dtype: Any) -> str:  # noqa: ANN401
    """The libraries take microseconds to work it out."""
    return str(getattr(dtype, "name", dtype)).removeprefix("torch.")


class NumPy:
    """The others differ from it in a few things. Types are named as NumPy names them."""

    module = "numpy"
    has_streams = True
    """If not, a result must be complete before the library sees it."""

    def __init__(self) -> None:
        self.xp: Any = sys.modules[self.module]

    def adopt(self, x: Array, like: Array) -> Array:
        array = (
            np.from_dlpack(x)
            if hasattr(x, "__dlpack__") and not hasattr(x, "__array__")
            else np.asarray(x)
        )
        whole = all(stride % max(array.itemsize, 1) == 0 for stride in array.strides)
        if array.dtype.isnative and array.flags.aligned and whole:
            return array
        return array.astype(array.dtype.newbyteorder("="), order="C")

    def convert(self, x: Array, name: str) -> Array:
        return x.astype(name)

    def export(self, x: Array) -> object:
        """Anything that DLPack can take."""
        return x

    def make(self, maker: str, shape: tuple[int, ...], name: str, like: Array) -> Array:
        """`maker` is "empty" or "zeros"."""
        return getattr(np, maker)(shape, name)

    def is_writable(self, x: Array) -> bool:
        return isinstance(x, np.ndarray) and bool(x.flags.writeable)

    def note_write(self, x: Array) -> None:
        """Tells the library that botrys is about to overwrite one of the caller's arrays."""

    def to_host(self, x: Array) -> np.ndarray:
        return np.asarray(x)

    def stream(self, arrays: tuple[Array, ...], gpu: int | None) -> tuple[object, int]:
        """The caller's stream, and its handle."""
        return None, 0


class CuPy(NumPy):
    module = "cupy"

    def adopt(self, x: Array, like: Array) -> Array:
        return x if hasattr(x, "__dlpack__") else self.xp.asarray(x)

    def make(self, maker: str, shape: tuple[int, ...], name: str, like: Array) -> Array:
        with like.device:
            return getattr(self.xp, maker)(shape, name)

    def is_writable(self, x: Array) -> bool:
        return isinstance(x, self.xp.ndarray)

    def to_host(self, x: Array) -> np.ndarray:
        return np.asarray(x.get())

    def stream(self, arrays: tuple[Array, ...], gpu: int | None) -> tuple[object, int]:
        stream = self.xp.cuda.get_current_stream()
        return stream, stream.ptr


class Jax(NumPy):
    """Its arrays are immutable, so botrys writes only to those that it has just made."""

    module = "jax.numpy"
    has_streams = False

    def adopt(self, x: Array, like: Array) -> Array:
        return x if isinstance(x, self.xp.ndarray) else self.xp.asarray(x, device=like.device)

    def make(self, maker: str, shape: tuple[int, ...], name: str, like: Array) -> Array:
        return self.xp.zeros(shape, name, device=like.device)

    def is_writable(self, x: Array) -> bool:
        return False

    def stream(self, arrays: tuple[Array, ...], gpu: int | None) -> tuple[object, int]:
        sys.modules["jax"].block_until_ready(arrays)
        return None, 0


class PyTorch(NumPy):
    module = "torch"

    def adopt(self, x: Array, like: Array) -> Array:
        if not isinstance(x, self.xp.Tensor):
            return self.xp.as_tensor(
                np.array(x), device=None if isinstance(x, np.ndarray) else like.device
            )
        if self.is_plain(x):
            return x
        if x.requires_grad and self.xp.is_grad_enabled():
            raise ValueError("botrys: a tensor requires its gradient; use botrys.torch")
        if self.has_tangent(x):
            raise ValueError("botrys: a tensor has a forward-mode tangent; use botrys.torch")
        if x._is_zerotensor():
            return self.xp.zeros(x.shape, dtype=x.dtype, device=x.device)
        return x.detach().resolve_conj().resolve_neg()

    def convert(self, x: Array, name: str) -> Array:
        return x.to(getattr(self.xp, name))

    def export(self, x: Array) -> object:
        """Its __dlpack__ is slow, and orders streams, which a call on the current one need not."""
        return self.xp.utils.dlpack.to_dlpack(x)

    def make(self, maker: str, shape: tuple[int, ...], name: str, like: Array) -> Array:
        return getattr(self.xp, maker)(shape, dtype=getattr(self.xp, name), device=like.device)

    def is_writable(self, x: Array) -> bool:
        return isinstance(x, self.xp.Tensor) and self.is_plain(x)

    def is_plain(self, x: Array) -> bool:
        """Whether a tensor is no more than what its memory holds."""
        lazy = x.is_conj() or x.is_neg() or x._is_zerotensor()
        return not (lazy or x.requires_grad or self.has_tangent(x))

    def has_tangent(self, x: Array) -> bool:
        return self.xp.autograd.forward_ad.unpack_dual(x).tangent is not None

    def note_write(self, x: Array) -> None:
        """Autograd may have saved the tensor for a backward pass."""
        self.xp.autograd.graph.increment_version(x)

    def to_host(self, x: Array) -> np.ndarray:
        return np.from_dlpack(x.cpu())

    def stream(self, arrays: tuple[Array, ...], gpu: int | None) -> tuple[object, int]:
        stream = None if gpu is None else self.xp.cuda.current_stream(gpu)
        return stream, 0 if stream is None else stream.cuda_stream


NUMPY = NumPy()
_BY_PACKAGE = {"cupy": CuPy, "jax": Jax, "jaxlib": Jax, "torch": PyTorch}
_by_type: dict[type, NumPy] = {np.ndarray: NUMPY}


def library_of(x: Array) -> NumPy:
    kind = type(x)
    if kind not in _by_type:
        packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
        _by_type[kind] = next((_BY_PACKAGE[p]() for p in packages if p in _BY_PACKAGE), NUMPY)
    return _by_type[kind]
