"""The GPU engine's tuning, which is for graphics cards. Software rendering gets the same."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class DeviceProfile:
    # Kernels
    whole_board_side: int = 256  # up to it, the compute kernel keeps a whole board in registers
    sliding_threads: int = 1 << 16  # that keep a card busy with a long range

    # Pacing
    first_rate: float = 5e8  # in the pacer's work per second; low, since it holds until the real one is measured
    looks_per_read: int = 64  # comparisons that may be queued before the host waits for their results
    batch_slice_bytes: int = 1 << 32  # times generations: about a tenth of a second
    batch_piece_cells: int = 1 << 27  # enough that a sweep's few long-lived boards are a small part of a piece's time
    gathered_bytes: int = 1 << 26  # of a trajectory's frames, for each read
    search_cells: int = 1 << 30  # that a search steps at once: enough to make the host's share of a round small

    # Bounded boards
    deep_border_from: int = 2048  # cells along the shorter side
    masks_only_edges_from: int = 16384
    draw_cost: int = 2000  # in tiles
    first_look: int = 8000  # generations: a look for settled parts costs about a thirtieth of so many
    queue_from: int = 2048  # tiles: a pass over fewer takes no longer than its launch, so they need not sleep

    # The host's planner of the infinite plane
    busy_tiles: int = 1024  # a pool of so many that is mostly awake is not worth planning in detail
