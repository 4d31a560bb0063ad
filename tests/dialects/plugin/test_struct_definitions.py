import threading
from concurrent.futures import ThreadPoolExecutor

import brogue
from brogue.dialects.plugin.types import PointerType, StructType


def define(name, size):
    return brogue.parse_type(f'!Plugin.struct<"{name}" size {size} align 8 {{}}>')


def test_two_threads_keep_their_own_struct_of_one_name():
    both_defined = threading.Barrier(2, timeout=30)

    def size_behind_pointer(size):
        pointer = PointerType(define("contested", size))
        both_defined.wait()
        return pointer.pointee.size

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(size_behind_pointer, [32, 64])) == [32, 64]


def test_a_struct_can_be_handed_to_another_thread():
    with ThreadPoolExecutor(1) as pool:
        struct = pool.submit(define, "handed", 16).result()
    assert PointerType(StructType("handed")).pointee is struct
