"""<mutex> and Mutex.h. The C++ runs on one thread, so a lock does nothing."""

from __future__ import annotations

from brogue.cpp.functions import Special
from brogue.cpp.tables import OPAQUE, Header
from brogue.cpp.types import Layout, constant, nothing

HEADER = Header()

_LOCKING = {"void lock|unlock|lock_shared|unlock_shared()": nothing}
HEADER.cls("std::mutex", layout=OPAQUE, members=_LOCKING)
HEADER.alias("std::recursive_mutex std::shared_mutex llvm::sys::Mutex llvm::sys::RWMutex", "std::mutex")
HEADER.alias("<B> llvm::sys::SmartMutex llvm::sys::SmartRWMutex", "std::mutex")
HEADER.cls("<M = void> std::lock_guard", layout=Layout(), members={
    **_LOCKING,
    "new()": Special(lambda call: constant(call.explicit[0], None)),
})  # fmt: skip
HEADER.alias("std::scoped_lock std::unique_lock std::shared_lock", "std::lock_guard")
HEADER.alias("llvm::sys::SmartScopedLock llvm::sys::SmartScopedReader llvm::sys::SmartScopedWriter", "std::lock_guard")
