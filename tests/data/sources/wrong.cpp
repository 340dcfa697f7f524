// Counts a rook's single steps, not a knight's moves.
#include <cstdio>
#include <cstdlib>

int main() {
    int n, m, x, y;
    std::scanf("%d %d %d %d", &n, &m, &x, &y);
    for (int r = 1; r <= n; r++, std::puts(""))
        for (int c = 1; c <= m; c++) std::printf("%d ", std::abs(r - x) + std::abs(c - y));
}
