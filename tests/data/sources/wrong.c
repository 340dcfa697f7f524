/* Counts a rook's single steps, not a knight's moves. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n, m, x, y;
    scanf("%d %d %d %d", &n, &m, &x, &y);
    for (int r = 1; r <= n; r++, puts(""))
        for (int c = 1; c <= m; c++) printf("%d ", abs(r - x) + abs(c - y));
}
