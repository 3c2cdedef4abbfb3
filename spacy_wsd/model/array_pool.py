"""All of a stored model's arrays, end to end in one run of bytes."""

import io
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from ..inventory.columns import Arrays


class ArrayPlace(BaseModel):
    """Where an array is in the pool."""

    dtype: Literal["|i1", "|u1", "<u4", "<f2", "<f4"]
    offset: NonNegativeInt
    shape: tuple[NonNegativeInt, ...]

    def read(self, pool: bytes) -> np.ndarray:
        if max(self.shape) > len(pool):
            raise ValueError(f"an array has the shape {self.shape}")
        return np.ndarray(self.shape, self.dtype, pool, self.offset)


class ArrayPool(io.BytesIO):
    def place(self, array: np.ndarray) -> dict[str, Any]:
        """Append an array, and give its `ArrayPlace` as JSON."""
        self.write(bytes(-self.seek(0, io.SEEK_END) % array.itemsize))
        offset, dtype = self.tell(), array.dtype.newbyteorder("<")
        self.write(array.astype(dtype).tobytes())
        return {"dtype": dtype.str, "offset": offset, "shape": array.shape}

    def places(self, arrays: Arrays) -> dict[str, dict[str, Any]]:
        return {name: self.place(array) for name, array in arrays.items()}
