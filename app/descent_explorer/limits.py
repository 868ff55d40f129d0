"""Every limit on a request, in one place. `GET /api/v1/limits` publishes them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 20 * 2**20
    body_bytes: int = 40 * 2**20  # a table is longer as JSON than as the file that it came from
    json_containers: int = 500_000  # brackets and colons in a body
    json_strings: int = 2_000_000  # ten text columns of the most rows
    workbook_unpacked_bytes: int = 200 * 2**20
    workbook_seconds: int = 30
    rows: int = 200_000
    columns: int = 200
    cells: int = 10_200_000  # every row of fifty features and a target
    name_length: int = 200
    features: int = 50
    categories: int = 50  # distinct values of a text column
    degree: int = 15
    parameters: int = 101
    hidden_layers: int = 4
    network_parameters: int = 2500
    network_values: int = 4_000_000  # rows times neurons, each held several times over in memory
    classes: int = 10
    formula_length: int = 500
    formula_depth: int = 40
    closed_form_steps: int = 10**12
    loop_steps: int = 1_000_000
    open_loop_steps: int = 50_000  # when a request gives no number of steps
    points: int = 10_000
    sweep_values: int = 500
    observations: int = 200
    log_length: int = 3_000_000  # characters
    grid_size: int = 200
    answer_numbers: int = 1_000_000
    work_units: int = 15_000_000  # of one request; a unit is about a microsecond of one core
    queued_requests: int = 32  # heavy ones waiting, in each lane of a worker; more get 503
    queue_seconds: int = 10


LIMITS = Limits()
