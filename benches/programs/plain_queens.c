/* The textbook search: one flag for each column and each diagonal. */
#include <stdio.h>

static int n, found, column_of[16], column_taken[16], rising_taken[32], falling_taken[32];

static void place(int row) {
    if (row == n) {
        for (int at = 0; found < 3 && at < n; at++) printf("%d%c", column_of[at] + 1, at + 1 < n ? ' ' : '\n');
        found++;
        return;
    }
    for (int column = 0; column < n; column++) {
        if (column_taken[column] || rising_taken[row + column] || falling_taken[row - column + n]) continue;
        column_of[row] = column;
        column_taken[column] = rising_taken[row + column] = falling_taken[row - column + n] = 1;
        place(row + 1);
        column_taken[column] = rising_taken[row + column] = falling_taken[row - column + n] = 0;
    }
}

int main(void) {
    if (scanf("%d", &n) != 1) return 1;
    place(0);
    printf("%d\n", found);
    return 0;
}
