"""Owning an object of the C library, so that no order of calls, threads or interrupts can misuse it."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from ctypes import c_void_p
from typing import Any, TypeVar

from prill._errors import InputError, SystemFailure
from prill._native import function

T = TypeVar("T")


def interruptibly(work: Callable[[], T]) -> T:
    """Does the work on another thread, since Python sees no Ctrl-C in a C call. If interrupted, the work goes on."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    outcome: Future[T] = Future()

    def perform() -> None:
        try:
            outcome.set_result(work())
        except BaseException as failure:
            outcome.set_exception(failure)

    threading.Thread(target=perform, name="prill").start()
    return outcome.result()


class Owned(c_void_p):
    """A pointer whose object is freed with the last reference to it, and so never during a call that was given it."""

    def __init__(self, free: Callable[[int], object]) -> None:
        super().__init__()
        self._free = free
        self._process = os.getpid()

    # `with pointer` keeps the object, for as long as memory that it owns is being read.
    def __enter__(self) -> None:
        pass

    def __exit__(self, *failure: object) -> None:
        pass

    def __del__(self, getpid: Callable[[], int] = os.getpid) -> None:  # `os` may be gone as the interpreter ends
        if self.value and getpid() == self._process:
            self._free(self.value)


class Handle:
    """An object that one thread at a time may use. Hold `lock` to make several calls as one."""

    def __init__(self, kind: str) -> None:
        """`kind` is as in prill_KIND_destroy. The pointer is null until a C function has filled it in."""
        self._kind = kind
        self._pointer: Owned | None = Owned(function(f"{kind}_destroy"))
        self._process = os.getpid()
        self._lock = threading.RLock()

    @property
    def is_closed(self) -> bool:
        return self._pointer is None

    @property
    def lock(self) -> "threading.RLock":
        # It is used bare: an interrupt could come between a Python method's taking it and its returning.
        if os.getpid() != self._process:
            raise SystemFailure(f"a {self._kind} cannot be used in a process that was forked from the one that made it")
        return self._lock

    @property
    def pointer(self) -> Owned:
        pointer = self._pointer
        if pointer is None:
            raise InputError(f"the {self._kind} is closed")
        return pointer

    def call(self, name: str, *arguments: object) -> Any:
        with self.lock:
            return function(name)(self.pointer, *arguments)

    def close(self) -> None:
        with self.lock:
            self._pointer = None
