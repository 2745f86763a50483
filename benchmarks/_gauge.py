"""Run a command, and add a last line to standard output: wall seconds, CPU seconds and peak bytes.

A process inherits the peak memory of the one that starts it, so commands are started from this bare one.
"""

import os
import sys
import time

start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(f"\n{time.perf_counter() - start} {usage.ru_utime + usage.ru_stime} {peak}", end="")
sys.exit(os.waitstatus_to_exitcode(status))
