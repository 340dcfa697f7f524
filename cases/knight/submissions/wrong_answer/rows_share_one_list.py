# Multiplying a list of lists makes every row the same list.
from collections import deque

n, m, x, y = map(int, input().split())
dist = [[-1] * m] * n
dist[x - 1][y - 1] = 0
queue = deque([(x - 1, y - 1)])
while queue:
    i, j = queue.popleft()
    for di, dj in (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2):
        if 0 <= i + di < n and 0 <= j + dj < m and dist[i + di][j + dj] < 0:
            dist[i + di][j + dj] = dist[i][j] + 1
            queue.append((i + di, j + dj))
for row in dist:
    print(" ".join(map(str, row)))
