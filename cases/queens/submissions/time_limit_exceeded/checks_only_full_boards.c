// Tries every permutation, and looks at the diagonals only once the board is full.
#include <stdio.h>
#include <stdlib.h>

static int n, count, column[16], used[16];

static void place(int row) {
    if (row == n) {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < i; j++)
                if (abs(column[i] - column[j]) == i - j) return;
        if (++count <= 3)
            for (int i = 0; i < n; i++) printf("%d%c", column[i], i + 1 < n ? ' ' : '\n');
        return;
    }
    for (int c = 1; c <= n; c++) {
        if (used[c]) continue;
        used[c] = 1;
        column[row] = c;
        place(row + 1);
        used[c] = 0;
    }
}

int main(void) {
    if (scanf("%d", &n) != 1) return 1;
    place(0);
    printf("%d\n", count);
    return 0;
}
