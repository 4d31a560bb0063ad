"""What compiled code calls to fail, and what turns that failure into an exception in the Python that called it.

Python calls code that may fail through `guard`, which gives the thread a *call*: a cause of failure, at first null, and
a list of buffers. Calls nest. `fail` sets the cause; each function then returns at once (see `failures.py`), and
`guard` frees the buffers and returns the cause. So no frame is ever skipped, be it C's or Python's.

A cause is the address of a JSON string that holds a message and a place, or the key of an exception that a callback
raised. Stored objects import the names below, so their meaning must not change.
"""

from __future__ import annotations

import ctypes
import json
import threading
from collections.abc import Callable
from typing import Any, Final

from brogue.support.diagnostics import Error, Position
from brogue.targets.cpu import machine

UNWINDING: Final = "__brogue_unwinding"
"""An `i32`: how many calls, on all threads, have failed and not yet ended. While it is 0, nobody need ask further."""
FAIL: Final = "__brogue_fail"
"""`i32 (ptr cause)`: 0 if no call from Python is under way on this thread. A call keeps its first cause."""
HAS_FAILED: Final = "__brogue_has_failed"
"""`i32 ()`"""
HOLD: Final = "__brogue_hold"
"""`void (ptr buffer, ptr free)`: if the call fails, it ends with `free(buffer)`."""
RELEASE: Final = "__brogue_release"
"""`void (ptr buffer)`: undoes `HOLD`, if the buffer is held."""
NAMES: Final = (UNWINDING, FAIL, HAS_FAILED, HOLD, RELEASE)

_NO_CALL, _FIRST_CAUSE = 0, 1

_SOURCE: Final = """
%call = type { ptr, ptr, i64, i64 }  ; the cause; the held buffers, their number, and the room for them
%held = type { ptr, ptr }            ; a buffer, and the function that frees it

@__brogue_unwinding = global i32 0
@key = internal global i64 0

declare i32 @pthread_key_create(ptr, ptr)
declare ptr @pthread_getspecific(i64)
declare i32 @pthread_setspecific(i64, ptr)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)

define i32 @__brogue_start() {
  %status = call i32 @pthread_key_create(ptr @key, ptr null)
  ret i32 %status
}

define internal ptr @current() {
  %key = load i64, ptr @key
  %call = call ptr @pthread_getspecific(i64 %key)
  ret ptr %call
}

; The entry's address comes before its arguments, since ctypes would take long over one more parameter.
define ptr @__brogue_guard(ptr %words, ptr %results) {
start:
  %entry = load ptr, ptr %words
  %arguments = getelementptr i64, ptr %words, i64 1
  %call = alloca %call
  store %call zeroinitializer, ptr %call
  %key = load i64, ptr @key
  %outer = call ptr @current()
  call i32 @pthread_setspecific(i64 %key, ptr %call)
  call void %entry(ptr %arguments, ptr %results)
  call i32 @pthread_setspecific(i64 %key, ptr %outer)
  %ended = load %call, ptr %call
  %cause = extractvalue %call %ended, 0
  %list = extractvalue %call %ended, 1
  %count = extractvalue %call %ended, 2
  %fine = icmp eq ptr %cause, null
  br i1 %fine, label %done, label %failed
failed:
  atomicrmw sub ptr @__brogue_unwinding, i32 1 monotonic
  br label %test
test:
  %at = phi i64 [0, %failed], [%next, %free_one]
  %more = icmp ult i64 %at, %count
  br i1 %more, label %free_one, label %done
free_one:
  %place = getelementptr %held, ptr %list, i64 %at
  %held = load %held, ptr %place
  %buffer = extractvalue %held %held, 0
  %free = extractvalue %held %held, 1
  call void %free(ptr %buffer)
  %next = add i64 %at, 1
  br label %test
done:
  call void @free(ptr %list)
  ret ptr %cause
}

; Gives 1 for the first cause, and 2 for a later one.
define i32 @__brogue_fail(ptr %cause) {
  %call = call ptr @current()
  %alone = icmp eq ptr %call, null
  br i1 %alone, label %no_call, label %look
no_call:
  ret i32 0
look:
  %earlier = load ptr, ptr %call
  %is_first = icmp eq ptr %earlier, null
  br i1 %is_first, label %first, label %later
first:
  store ptr %cause, ptr %call
  atomicrmw add ptr @__brogue_unwinding, i32 1 monotonic
  ret i32 1
later:
  ret i32 2
}

define i32 @__brogue_has_failed() {
  %call = call ptr @current()
  %alone = icmp eq ptr %call, null
  br i1 %alone, label %no_call, label %look
no_call:
  ret i32 0
look:
  %cause = load ptr, ptr %call
  %failed = icmp ne ptr %cause, null
  %answer = zext i1 %failed to i32
  ret i32 %answer
}

define void @__brogue_hold(ptr %buffer, ptr %free) {
  %call = call ptr @current()
  %alone = icmp eq ptr %call, null
  br i1 %alone, label %done, label %look
look:
  %list_field = getelementptr %call, ptr %call, i32 0, i32 1
  %count_field = getelementptr %call, ptr %call, i32 0, i32 2
  %room_field = getelementptr %call, ptr %call, i32 0, i32 3
  %old = load ptr, ptr %list_field
  %count = load i64, ptr %count_field
  %room = load i64, ptr %room_field
  %full = icmp eq i64 %count, %room
  br i1 %full, label %grow, label %append
grow:
  %doubled = shl i64 %room, 1
  %more_room = add i64 %doubled, 8
  %bytes = mul i64 %more_room, 16
  %new = call ptr @realloc(ptr %old, i64 %bytes)
  %refused = icmp eq ptr %new, null
  br i1 %refused, label %done, label %grown
grown:
  store ptr %new, ptr %list_field
  store i64 %more_room, ptr %room_field
  br label %append
append:
  %list = phi ptr [%old, %look], [%new, %grown]
  %place = getelementptr %held, ptr %list, i64 %count
  %half = insertvalue %held poison, ptr %buffer, 0
  %held = insertvalue %held %half, ptr %free, 1
  store %held %held, ptr %place
  %longer = add i64 %count, 1
  store i64 %longer, ptr %count_field
  br label %done
done:
  ret void
}

; Searches from the newest buffer, and moves that one into the gap.
define void @__brogue_release(ptr %buffer) {
  %call = call ptr @current()
  %alone = icmp eq ptr %call, null
  br i1 %alone, label %done, label %look
look:
  %list_field = getelementptr %call, ptr %call, i32 0, i32 1
  %count_field = getelementptr %call, ptr %call, i32 0, i32 2
  %list = load ptr, ptr %list_field
  %count = load i64, ptr %count_field
  br label %test
test:
  %left = phi i64 [%count, %look], [%at, %compare]
  %more = icmp ne i64 %left, 0
  br i1 %more, label %compare, label %done
compare:
  %at = sub i64 %left, 1
  %place = getelementptr %held, ptr %list, i64 %at
  %candidate = load ptr, ptr %place
  %same = icmp eq ptr %candidate, %buffer
  br i1 %same, label %found, label %test
found:
  %shorter = sub i64 %count, 1
  %last = getelementptr %held, ptr %list, i64 %shorter
  %newest = load %held, ptr %last
  store %held %newest, ptr %place
  store i64 %shorter, ptr %count_field
  br label %done
done:
  ret void
}
"""
_GUARD: Final = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)


class Runtime:
    """The functions above, linked into this process."""

    def __init__(self) -> None:
        exports = [*NAMES, "__brogue_start", "__brogue_guard"]
        self.addresses = machine.link(machine.to_object(machine.parse(_SOURCE), 1), {}, exports)
        if ctypes.CFUNCTYPE(ctypes.c_int)(self.addresses["__brogue_start"])():
            raise Error("cannot link the compiled code: this process has no thread-local storage left")
        self.guard: Callable[..., int | None] = _GUARD(self.addresses["__brogue_guard"])
        self._fail = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(self.addresses[FAIL])
        self._raised: dict[int, list[BaseException]] = {}

    def fail_with(self, exception: BaseException) -> bool:
        """Make this thread's call end in `exception`. False if no call is under way."""
        box = [exception]  # two threads may raise the same object, so its own address is no key
        self._raised[id(box)] = box
        answer = self._fail(id(box))
        if answer != _FIRST_CAUSE:
            del self._raised[id(box)]
        return bool(answer != _NO_CALL)

    def exception_for(self, cause: int) -> BaseException:
        if cause in self._raised:
            return self._raised.pop(cause)[0]
        message, place = json.loads(ctypes.string_at(cause))
        return Error(message, place and Position(*place))


def spell_cause(message: str, position: Position | None) -> str:
    place: Any = position and [position.file, position.line, position.column, position.excerpt]
    return json.dumps([message, place])


_starting: Final = threading.Lock()
_started: Final[list[Runtime]] = []


def runtime() -> Runtime:
    """The one of this process, made on first use. Threads must not make one each, which `functools.cache` allows."""
    with _starting:
        if not _started:
            _started.append(Runtime())
    return _started[0]
