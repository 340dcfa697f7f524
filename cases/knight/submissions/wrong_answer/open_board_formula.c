// Uses the formula for a board with no edges.
#include <stdio.h>
#include <stdlib.h>

static int open_board(int a, int b) {
    if (a < b) return open_board(b, a);
    if (a == 1 && b == 0) return 3;
    if (a == 2 && b == 2) return 4;
    int moves = (a + 1) / 2 > (a + b + 2) / 3 ? (a + 1) / 2 : (a + b + 2) / 3;
    return moves + (moves + a + b) % 2;
}

int main(void) {
    int n, m, x, y;
    if (scanf("%d %d %d %d", &n, &m, &x, &y) != 4) return 1;
    for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= m; j++) printf("%-5d", open_board(abs(i - x), abs(j - y)));
        printf("\n");
    }
    return 0;
}
