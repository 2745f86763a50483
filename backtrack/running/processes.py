"""Worker processes: how they are started, follow their parent and are ended."""

import os
import signal
import threading
import time
from concurrent.futures import Executor
from typing import cast


def start_processes(count: int) -> Executor:
    """Return an executor whose processes leave Ctrl-C to this one, and end with it even if it is killed."""
    import loky

    return cast(Executor, loky.ProcessPoolExecutor(count, initializer=_serve, initargs=(os.getpid(),)))


def end_processes(executor: Executor) -> None:
    """End the processes at once, whatever they are doing. Cancel none of their jobs first, or loky fails to."""
    executor.shutdown(kill_workers=True)  # type: ignore[call-arg]


def _serve(parent: int) -> None:
    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
