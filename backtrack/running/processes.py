"""Worker processes: how they are started, follow their parent and are ended."""

import multiprocessing.connection
import multiprocessing.resource_tracker
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import loky


class Processes(loky.ProcessPoolExecutor):  # type: ignore[misc]
    """An executor whose processes leave Ctrl-C to this one, and end with it even if it is killed."""

    def __init__(self, count: int) -> None:
        # Nothing is sent down this pipe. Every system closes it when this process ends, and the workers see that.
        self._pipe = reader, _ = multiprocessing.Pipe(duplex=False)
        super().__init__(count, initializer=_serve, initargs=(reader,))

    def start(self) -> None:
        """Start the processes. A thread does it, where no Ctrl-C can leave one of them half started."""
        with ThreadPoolExecutor(1, "backtrack") as thread:
            thread.submit(self._start).result()

    def end(self) -> None:
        """End the processes at once, whatever they are doing. Cancel none of their jobs first, or loky fails to."""
        self.shutdown(kill_workers=True)
        for end in self._pipe:
            end.close()

    def _start(self) -> None:
        if sys.platform != "win32":  # a process inherits the mask, so Ctrl-C cannot reach it while it imports
            multiprocessing.resource_tracker.ensure_running()  # which clears the mask, the first time
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        self.submit(int)


def _serve(parent: Any) -> None:
    def follow() -> None:
        multiprocessing.connection.wait([parent])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115 - loky needs one, and pythonw gives it none
    threading.Thread(target=follow, daemon=True).start()
