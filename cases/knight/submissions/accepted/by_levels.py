# Breadth-first search a level at a time, on a flat board with a border. Prints tabs.
n, m, x, y = map(int, input().split())
width = m + 2
dist = [0] * (width * (n + 5))
for i in range(2, n + 2):
    dist[i * width : i * width + m] = [-1] * m
steps = [a * width + b for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]
level = [(x + 1) * width + y - 1]
dist[level[0]] = moves = 0
while level:
    moves += 1
    reached = []
    for step in steps:
        for square in level:
            if dist[square + step] < 0:
                dist[square + step] = moves
                reached.append(square + step)
    level = reached
for i in range(2, n + 2):
    print("\t".join(map(str, dist[i * width : i * width + m])))
