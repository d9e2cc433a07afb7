"""DLPack with a real library on the other side. The arguments are libsley.so, and numpy, torch or cupy."""

import gc
import importlib
import os
import sys
import weakref

import sley_capsules as sley

SKIPPED = 77
CPU, CUDA = 1, 2
TYPES = [
    "bool",
    "int8",
    "uint8",
    "int16",
    "uint16",
    "int32",
    "uint32",
    "int64",
    "uint64",
    "float16",
    "float32",
    "float64",
    "complex64",
    "complex128",
]
PEER = sys.argv[2]
DEVICE = os.environ["SLEY_DEVICE"].encode()


def skip(reason):
    print("skipped:", reason)
    sys.exit(SKIPPED)


try:
    sley.use_device(DEVICE)
except sley.SleyError:
    skip("there is no CUDA GPU" if DEVICE == b"cuda" else "there is no OpenCL device")
try:
    import numpy as np

    peer = importlib.import_module(PEER)
except ImportError as error:
    skip(f"{error.name} is not installed")
if np.lib.NumpyVersion(np.__version__) < "2.1.0":
    skip("NumPy has DLPack 1.x from version 2.1 on")

RANDOM = np.random.default_rng(3)


def theirs(values):
    return {"numpy": np.array, "cupy": lambda a: peer.array(a), "torch": lambda a: peer.tensor(a).cuda()}[PEER](values)


def on_host(array):
    return array if PEER == "numpy" else array.get() if PEER == "cupy" else array.cpu().numpy()


def address(array):
    return array.ctypes.data if PEER == "numpy" else array.data.ptr if PEER == "cupy" else array.data_ptr()


def lend(view, **options):
    """NumPy takes only the host's memory."""
    if PEER != "numpy":
        return peer.from_dlpack(sley.Lender(view, CUDA, **options))
    sley.use_device(b"check" if DEVICE == b"check" else b"cpu")
    array = peer.from_dlpack(sley.Lender(view, CPU, **options))
    sley.use_device(DEVICE)
    return array


def refused(text, call, *arguments):
    try:
        call(*arguments)
    except sley.SleyError as error:
        return text in str(error)
    return False


def test_every_type_goes_there_and_back():
    for name in TYPES:
        for versioned in (True, False):
            values = (RANDOM.random((3, 5)) * 3).astype(int).astype(name)
            source = sley.borrow(theirs(values), versioned)
            own = sley.create_like(source)
            sley.copy(own, source)
            back = lend(sley.transpose(own), versioned=versioned)
            sley.destroy(own)
            sley.destroy(source)
            got = on_host(back)
            assert got.dtype == values.dtype and np.array_equal(got, values.T), name


def test_strided_views_are_written_in_place():
    views = [lambda a: a[1:, 3::2], lambda a: a.T[1::3], lambda a: a[2], lambda a: a[:0], lambda a: a[1, 2, ...]]
    if PEER == "numpy":
        views.append(lambda a: a[::-2, ::-1])
    for view_of in views:
        wanted = RANDOM.integers(100, size=(6, 37), dtype=np.int32)
        whole = theirs(wanted)
        moved = sley.counter(0) + sley.counter(1)
        array = sley.borrow(view_of(whole))
        sley.scan(array, array, sley.SUM)
        sley.destroy(array)
        view_of(wanted)[...] = view_of(wanted).cumsum().reshape(view_of(wanted).shape)
        assert np.array_equal(on_host(whole), wanted)
        if PEER != "numpy" or DEVICE == b"cpu":
            assert sley.counter(0) + sley.counter(1) == moved


def test_a_lent_view_is_the_same_memory():
    source = sley.borrow(theirs(np.arange(10.0)))
    own = sley.create_like(source)
    sley.copy(own, source)
    whole, odd = lend(own), lend(sley.slice_of(own, 0, 1, 5, 2))
    assert address(odd) == address(whole) + 8
    odd += 100
    assert on_host(whole)[:4].tolist() == [0, 101, 2, 103]
    if PEER == "numpy":
        assert lend(sley.slice_of(own, 0, 4, 3, -2)).tolist() == [4, 2, 0]
    sley.destroy(own)
    sley.destroy(source)


def test_the_producers_array_lasts_until_the_last_deleter():
    if PEER != "numpy":
        used = peer.cuda.memory_allocated if PEER == "torch" else peer.get_default_memory_pool().used_bytes
        before = used()
    original = theirs(np.arange(1000.0))
    is_alive = weakref.ref(original) if PEER == "numpy" else lambda: used() > before or None
    array = sley.borrow(original)
    again = lend(array)
    del original
    sley.destroy(array)
    gc.collect()
    assert is_alive() is not None and on_host(again)[999] == 999
    del again
    gc.collect()
    assert is_alive() is None


def numpy_test_read_only_goes_both_ways():
    values = np.arange(4)
    values.flags.writeable = False
    array = sley.borrow(values)
    assert refused("read-only", sley.fill, array, 1)
    assert not lend(array, use=sley.READ).flags.writeable
    sley.destroy(array)
    array = sley.borrow(np.broadcast_to(values, (3, 4)))
    assert np.array_equal(lend(array, use=sley.READ), [values] * 3)
    sley.destroy(array)


def new_stream():
    """A stream that waits for no other, its handle, and what makes it current."""
    if PEER == "cupy":
        stream = peer.cuda.Stream(non_blocking=True)
        return stream, stream.ptr, stream
    stream = peer.cuda.Stream()
    return stream, stream.cuda_stream, peer.cuda.stream(stream)


def slowly_count_to_100(array):
    for _ in range(100):
        array += 1


def gpu_test_each_side_waits_for_the_others_stream():
    counts = theirs(np.zeros(1 << 26, np.int32))
    warm = sley.borrow(counts)
    own = sley.create_like(warm)
    sley.copy(own, warm)
    sley.destroy(warm)
    _stream, _, scope = new_stream()
    with scope:
        slowly_count_to_100(counts)
        array = sley.borrow(counts)
        sley.copy(own, array)
        assert int(lend(own).min()) == 100
        for number in range(101, 201):
            sley.fill(own, number)
        assert int(lend(own).min()) == 200
    sley.destroy(array)
    sley.destroy(own)


def gpu_test_memory_is_not_reused_under_the_consumers_work():
    like = sley.borrow(theirs(np.zeros(1 << 26, np.int32)))
    own = sley.create_like(like)
    sley.fill(own, 0)
    stream, _, scope = new_stream()
    with scope:
        counts = lend(own)
        sley.destroy(own)
        slowly_count_to_100(counts)
        del counts
    own = sley.create_like(like)
    sley.fill(own, 7)
    stream.synchronize()
    assert int(lend(own).max()) == 7
    sley.destroy(own)
    sley.destroy(like)


def gpu_test_a_queue_may_be_the_peers_stream():
    counts = theirs(np.zeros(1 << 26, np.int32))
    array = sley.borrow(counts)
    sley.wait()
    _stream, handle, scope = new_stream()
    queue = sley.c.c_uint64()
    sley.wrap_stream(queue, handle)
    sley.use_queue(queue)
    with scope:
        slowly_count_to_100(counts)
        sley.fill(array, 5)
        slowly_count_to_100(counts)
        assert int(counts.min()) == int(counts.max()) == 105
    sley.destroy_queue(queue)
    sley.destroy(array)


for test_name, test in list(globals().items()):
    if test_name.startswith(("test_", "numpy_test_" if PEER == "numpy" else "gpu_test_")):
        test()
        print("passed:", test_name)
