"""As much of libsley as the tests of DLPack need, and Python's side of that protocol."""

import ctypes as c
import sys

READ, BOTH = 1, 3
SUM = 1


class Extent(c.Structure):
    _fields_ = [("rank", c.c_int), ("size", c.c_int64 * 8)]


class Array(c.Structure):
    _fields_ = [
        ("extent", Extent),
        ("stride", c.c_int64 * 8),
        ("offset", c.c_int64),
        ("type", c.c_uint64 * 2),
        ("blocks", c.c_int64 * 2),
        ("block_width", c.c_int32),
        ("flags", c.c_uint16),
        ("status", c.c_uint16),
        ("id", c.c_uint64),
    ]


class Type(c.Structure):
    _fields_ = [("words", c.c_uint64 * 2)]


class SleyError(Exception):
    pass


lib = c.CDLL(sys.argv[1])


def declare(library, name, result, *parameters):
    function = getattr(library, name)
    function.restype, function.argtypes = result, parameters
    return function


def checked(name, result, *parameters):
    function = declare(lib, "sley_" + name, result, *parameters)

    def call(*arguments):
        got = function(*arguments)
        if got.status if result is Array else got:
            raise SleyError(last_error().decode())
        return got

    return call


last_error = declare(lib, "sley_error", c.c_char_p)
current_stream = declare(lib, "sley_current_stream", c.c_void_p)
counter = declare(lib, "sley_counter", c.c_uint64, c.c_int)
use_device = checked("use_device", c.c_int, c.c_char_p)
create_as = checked("create_as", Array, Type, Extent)
destroy = checked("destroy", c.c_int, c.POINTER(Array))
fill = checked("fill_signed_", c.c_int, Array, c.c_int64)
copy = checked("copy", c.c_int, Array, Array)
scan = checked("scan", c.c_int, Array, Array, c.c_int)
transpose = checked("transpose", Array, Array)
slice_of = checked("slice", Array, Array, c.c_int, c.c_int64, c.c_int64, c.c_int64)
wait = checked("wait", c.c_int)
wrap_stream = checked("wrap_stream", c.c_int, c.POINTER(c.c_uint64), c.c_void_p)
use_queue = checked("use_queue", c.c_int, c.c_uint64)
destroy_queue = checked("destroy_queue", c.c_int, c.POINTER(c.c_uint64))
from_versioned = checked("from_dlpack", Array, c.c_void_p)
from_legacy = checked("from_legacy_dlpack", Array, c.c_void_p)
to_versioned = checked("to_dlpack", c.c_int, c.POINTER(c.c_void_p), Array, c.c_int, c.c_void_p)
to_legacy = checked("to_legacy_dlpack", c.c_int, c.POINTER(c.c_void_p), Array, c.c_void_p)

new_capsule = declare(c.pythonapi, "PyCapsule_New", c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)
open_capsule = declare(c.pythonapi, "PyCapsule_GetPointer", c.c_void_p, c.py_object, c.c_char_p)
rename_capsule = declare(c.pythonapi, "PyCapsule_SetName", c.c_int, c.py_object, c.c_char_p)

# A capsule keeps a pointer to its name.
NAMES = {True: (b"dltensor_versioned", b"used_dltensor_versioned"), False: (b"dltensor", b"used_dltensor")}


def borrow(producer, versioned=True):
    """Another library's array as one of Sley's."""
    options = {"max_version": (1, 0)} if versioned else {}
    if producer.__dlpack_device__()[0] == 2:
        options["stream"] = current_stream() or 1
    capsule = producer.__dlpack__(**options)
    fresh, used = NAMES[versioned]
    array = (from_versioned if versioned else from_legacy)(open_capsule(capsule, fresh))
    rename_capsule(capsule, used)
    return array


def create_like(array):
    return create_as(Type(array.type), array.extent)


class Lender:
    """One of Sley's views, for another library's from_dlpack. `device` is DLPack's number for the current one."""

    def __init__(self, view, device, versioned=True, use=BOTH):
        self.view, self.device, self.versioned, self.use = view, device, versioned, use

    def __dlpack_device__(self):
        return self.device, 0

    def __dlpack__(self, stream=None, **options):
        tensor = c.c_void_p()
        if self.versioned:
            assert options["max_version"][0] == 1
            to_versioned(tensor, self.view, self.use, stream)
        else:
            to_legacy(tensor, self.view, stream)
        return new_capsule(tensor, NAMES[self.versioned][0], None)
