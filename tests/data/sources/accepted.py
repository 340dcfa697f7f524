# Knight distances by breadth-first search.
from collections import deque

n, m, x, y = map(int, input().split())
moves = [(a, b) for a in range(-2, 3) for b in range(-2, 3) if abs(a * b) == 2]
steps = [[-1] * m for _ in range(n)]
steps[x - 1][y - 1] = 0
squares = deque([(x - 1, y - 1)])
while squares:
    row, column = squares.popleft()
    for down, right in moves:
        r, c = row + down, column + right
        if 0 <= r < n and 0 <= c < m and steps[r][c] < 0:
            steps[r][c] = steps[row][column] + 1
            squares.append((r, c))
for line in steps:
    print(*line)
