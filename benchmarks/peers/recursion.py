"""The loop that a Python programmer would write, on the same three lists as `Queens`."""


def count_queens_interpreted(n):
    column, rising, falling = [False] * n, [False] * (2 * n - 1), [False] * (2 * n - 1)

    def below(row):
        if row == n:
            return 1
        total = 0
        for value in range(n):
            if not (column[value] or rising[row + value] or falling[row - value + n - 1]):
                column[value] = rising[row + value] = falling[row - value + n - 1] = True
                total += below(row + 1)
                column[value] = rising[row + value] = falling[row - value + n - 1] = False
        return total

    return below(0)
