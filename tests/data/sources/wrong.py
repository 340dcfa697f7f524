# Counts a rook's single steps, not a knight's moves.
n, m, x, y = map(int, input().split())
for r in range(1, n + 1):
    print(*(abs(r - x) + abs(c - y) for c in range(1, m + 1)))
