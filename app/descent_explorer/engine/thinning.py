"""Which steps of a long run to show."""

import numpy as np

from descent_explorer.engine.arrays import Ints


def thin(last: int, most: int) -> Ints:
    """At most `most` steps from 0 to `last`: the first third one by one, then ever wider apart.

    Neighbours are an odd number of steps apart, so that a zigzag stays a zigzag.
    """
    if last < most:
        return np.arange(last + 1, dtype=np.int64)
    count = most - ((last - most + 1) % 2 if most > 2 else 0)
    head = max(count // 3, 1)
    ratio = last / head + 1
    spread = (ratio ** np.linspace(0, 1, count - head + 1)[1:] - 1) / (ratio - 1)
    steps = np.arange(count, dtype=np.int64)
    steps[head:] += 2 * (spread * (last - count + 1) / 2).astype(np.int64)
    steps[-1] = last
    return steps
