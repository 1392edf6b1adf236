"""libtilestar, bound from its own headers. Each call into it releases the GIL."""
import re
from pathlib import Path
from typing import Any, Callable

import cffi
import numpy

_FOLDER = Path(__file__).parent


def _declarations(header: str) -> str:
    """cffi has no preprocessor."""
    return re.sub(r"^#.*|TILESTAR_API", "", (_FOLDER / header).read_text(), flags=re.M)


ffi: Any = cffi.FFI()
ffi.cdef(_declarations("common.h") + _declarations("tilestar.h"))
lib: Any = ffi.dlopen(str(_FOLDER / "libtilestar.so"))

_C_TYPES = {"uint8": "uint8_t[]", "bool": "uint8_t[]", "int16": "int16_t[]", "int64": "int64_t[]",
            "uint64": "uint64_t[]", "float64": "double[]"}
_POINTERS = {numpy.dtype(name): ffi.typeof(spelled) for name, spelled in _C_TYPES.items()}


def pointer(array: numpy.ndarray) -> Any:
    """To the data of a contiguous array, typed so that cffi refuses it where another is due."""
    return ffi.from_buffer(_POINTERS[array.dtype], array)


def expect(result: int, message: Any) -> None:
    """Raises unless a call has succeeded. `message` is the C text that says why it has not."""
    if result == lib.TILESTAR_OK:
        return
    # The library names settings as the program does.
    text = re.sub(r"(?<![\w/-])--([a-z-]+)", lambda option: option[1].replace("-", "_"),
                  ffi.string(message).decode(errors="replace"))
    raise (ValueError if result == lib.TILESTAR_REFUSED else
           MemoryError if text == "out of memory" else RuntimeError)(text)


class Callback:
    """A function for the library to call, which returns 0 to cancel.

    Python runs its signal handlers while it is called. What they or the function raise, such as
    KeyboardInterrupt, cancels the library's work, and `reraise` passes it on.
    """

    def __init__(self, signature: str, function: Callable[..., int]) -> None:
        raised: list[BaseException] = []
        self._raised = raised
        self.pointer = ffi.callback(signature, function, error=0,
                                    onerror=lambda kind, error, trace: raised.append(error))

    def reraise(self) -> None:
        if self._raised:
            del self._raised[1:]
            raise self._raised.pop()
