"""Grid worlds. The cell in a given row and column is state row * width + column."""

from collections.abc import Mapping, Sequence

from minirl.numerics.checks import check_integer, check_list, check_number
from minirl.numerics.order import check_order
from minirl.planning.mdp import MDP, Outcome

MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def grid_world(
    rows: Sequence[str],
    gamma: float,
    *,
    step_reward: float = -1.0,
    exits: Mapping[str, float] | None = None,
    traps: Mapping[str, float] | None = None,
    slip: float = 0.0,
) -> MDP:
    """Build an MDP from a map, with the actions up, right, down and left.

    `.` is floor, `S` a start and `#` a wall. A move into a wall or off the map goes
    nowhere. Walls and exits are states too, worth 0, so that values form a rectangle.

    Args:
        rows: The map, a string for each row.
        step_reward: What every other move pays.
        exits: Letters that end the episode, and what entering each pays. By default
            `G` is an exit that pays like any move.
        traps: Letters that lead back to the first start, and what entering each pays.
        slip: The probability of moving at right angles instead, half to each side.

    Examples:
        >>> corridor = grid_world(["S.G"], gamma=1, exits={"G": 10})
        >>> corridor.outcomes[1][1]
        [(1.0, 2, 10.0, True)]
    """
    check_order("grid_world", rows=rows, gamma=gamma)
    step_reward = check_number(step_reward, "step_reward")
    exits = {"G": step_reward} if exits is None else exits
    traps = traps or {}
    slip = check_number(slip, "slip", 0, 1)
    cells = _cells(rows, "".join([".S#", *exits, *traps]))
    height, width = len(rows), len(rows[0])
    starts = _starts(cells)

    def outcome(p: float, s: int, turn: int) -> Outcome:
        down, right = steps[turn % 4]
        row, column = s // width + down, s % width + right
        s2 = row * width + column
        if not (0 <= row < height and 0 <= column < width) or cells[s2] == "#":
            s2 = s
        if cells[s2] in traps:
            return p, starts[0], traps[cells[s2]], False
        return p, s2, exits.get(cells[s2], step_reward), cells[s2] in exits

    steps = list(MOVES.values())
    turns = [(p, t) for p, t in [(1 - slip, 0), (slip / 2, 1), (slip / 2, 3)] if p > 0]
    outcomes = [
        [[(1.0, s, 0.0, True)]] * 4
        if cell == "#" or cell in exits
        else [[outcome(p, s, a + turn) for p, turn in turns] for a in range(4)]
        for s, cell in enumerate(cells)
    ]
    start = [0.0] * len(cells)
    for s in starts:
        start[s] = 1 / len(starts)
    names = [str(divmod(s, width)) for s in range(len(cells))]
    return MDP(outcomes, gamma, start, names, list(MOVES))


def _cells(rows: Sequence[str], letters: str) -> str:
    for i, row in enumerate(check_list(rows, "rows")):
        if len(row) != len(rows[0]):
            raise ValueError(f"row {i} has {len(row)} cells, row 0 has {len(rows[0])}")
        for j, cell in enumerate(row):
            if cell not in letters:
                raise ValueError(
                    f"row {i}, column {j}: {cell!r} is not one of {letters!r}"
                )
    return "".join(rows)


def _starts(cells: str) -> list[int]:
    mark = "S" if "S" in cells else "."
    if mark not in cells:
        raise ValueError("the map has no S and no floor to start from")
    return [s for s, cell in enumerate(cells) if cell == mark]


def corner_grid() -> MDP:
    """Return Sutton and Barto's 4 by 4 grid: -1 a step until a corner exit, gamma 1.

    Examples:
        >>> corner_grid()
        MDP(states=16, actions=4, gamma=1.0)
    """
    return grid_world(["G...", "....", "....", "...G"], gamma=1.0)


def jump_grid(gamma: float = 0.9) -> MDP:
    """Return Sutton and Barto's 5 by 5 grid, which never ends.

    Any action in (0, 1) jumps to (4, 1) and pays 10. Any action in (0, 3) jumps to
    (2, 3) and pays 5. Hitting the edge pays -1, and other moves pay nothing.

    Examples:
        >>> jump_grid().outcomes[1][0]
        [(1.0, 21, 10.0, False)]
    """
    plain = grid_world(["....."] * 5, gamma)
    outcomes = [
        [[(1.0, s2, -1.0 if s2 == s else 0.0, False)] for [(_, s2, _, _)] in actions]
        for s, actions in enumerate(plain.outcomes)
    ]
    outcomes[1] = [[(1.0, 21, 10.0, False)]] * 4
    outcomes[3] = [[(1.0, 13, 5.0, False)]] * 4
    return MDP(outcomes, gamma, plain.start_probabilities, plain.state_names, [*MOVES])


def frozen_lake(gamma: float = 0.99) -> MDP:
    """Return the 4 by 4 frozen lake: 1 for reaching the goal, 0 for falling in a hole.

    The intended move and the two at right angles to it are equally likely.

    Examples:
        >>> frozen_lake()
        MDP(states=16, actions=4, gamma=0.99)
    """
    rows = ["S...", ".H.H", "...H", "H..G"]
    return grid_world(rows, gamma, step_reward=0, exits={"G": 1, "H": 0}, slip=2 / 3)


def cliff(gamma: float = 1.0) -> MDP:
    """Return Sutton and Barto's 4 by 12 cliff walk.

    It starts at the bottom left and ends at the bottom right. A step costs 1, but one
    into the ten cells between them costs 100 and leads back to the start.

    Examples:
        >>> cliff().outcomes[36][1]  # from the start, to the right
        [(1.0, 36, -100.0, False)]
    """
    rows = ["............", "............", "............", "SCCCCCCCCCCG"]
    return grid_world(rows, gamma, traps={"C": -100.0})


def windy_grid(gamma: float = 1.0) -> MDP:
    """Return Sutton and Barto's 7 by 10 windy grid: -1 a step from (3, 0) to (3, 7).

    Each move is also blown upwards, by the wind of the column that it leaves: 0, 0, 0,
    1, 1, 1, 2, 2, 1 or 0 cells.

    Examples:
        >>> windy_grid().outcomes[36][1]  # from (3, 6), to the right
        [(1.0, 17, -1.0, False)]
    """
    wind, start, goal = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0], 30, 37

    def outcome(s: int, down: int, right: int) -> Outcome:
        row, column = divmod(s, 10)
        row, column = row + down - wind[column], column + right
        s2 = 10 * min(max(row, 0), 6) + min(max(column, 0), 9)
        return 1.0, s2, -1.0, s2 == goal

    outcomes = [[[outcome(s, *move)] for move in MOVES.values()] for s in range(70)]
    outcomes[goal] = [[(1.0, goal, 0.0, True)]] * 4
    names = [str(divmod(s, 10)) for s in range(70)]
    return MDP(outcomes, gamma, start, names, list(MOVES))


def dyna_maze(gamma: float = 0.95) -> MDP:
    """Return Sutton and Barto's 6 by 9 maze, whose only reward is 1 at the goal.

    Examples:
        >>> dyna_maze()
        MDP(states=54, actions=4, gamma=0.95)
    """
    rows = [".......#G", "..#....#.", "S.#....#.", "..#......", ".....#...", "." * 9]
    return grid_world(rows, gamma, step_reward=0, exits={"G": 1})


def three_rooms(goal: tuple[int, int] | None = None, gamma: float = 0.95) -> MDP:
    """Return three rooms in a row, 7 cells high and 17 wide in all, with sure moves.

    Every move pays -1, and entering `goal`, a (row, column), ends the episode.
    Without a goal the walk goes on for ever. Episodes start on any floor cell.

    Examples:
        >>> three_rooms(goal=(0, 16))
        MDP(states=119, actions=4, gamma=0.95)
    """
    rows = ["...........#.....", *[".....#.....#....."] * 5, ".....#..........."]
    if goal is not None:
        row, column = check_list(goal, "goal", 2)
        i = check_integer(row, "the goal's row", 0, len(rows) - 1)
        j = check_integer(column, "the goal's column", 0, len(rows[0]) - 1)
        if rows[i][j] == "#":
            raise ValueError(f"the goal {(i, j)} is in a wall")
        rows[i] = rows[i][:j] + "G" + rows[i][j + 1 :]
    return grid_world(rows, gamma)
