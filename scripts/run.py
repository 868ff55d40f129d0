"""Install Descent Explorer if need be, and start it. Options are those of the `descent-explorer` command."""

import os
import signal
import subprocess
import sys

from environment import prepare

if __name__ == "__main__":
    command = [str(prepare("run", ".") / "python"), "-m", "descent_explorer", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process. Ctrl+C reaches the server too, so wait for it to finish.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))
