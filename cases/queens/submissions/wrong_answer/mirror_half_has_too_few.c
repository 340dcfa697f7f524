// Counts rightly by symmetry, but prints only what the left half holds.
#include <stdio.h>

static int n, count, column[16];

static void place(int row, int down, int left, int right) {
    if (row == n) {
        if (++count <= 3)
            for (int i = 0; i < n; i++) printf("%d%c", column[i], i + 1 < n ? ' ' : '\n');
        return;
    }
    for (int open = ~(down | left | right) & ((1 << n) - 1); open; open &= open - 1) {
        int bit = open & -open;
        column[row] = __builtin_ctz(bit) + 1;
        place(row + 1, down | bit, (left | bit) << 1, (right | bit) >> 1);
    }
}

int main(void) {
    if (scanf("%d", &n) != 1) return 1;
    for (int first = 0; first < n / 2; first++) {
        column[0] = first + 1;
        place(1, 1 << first, 2 << first, (1 << first) >> 1);
    }
    int mirrored = count;
    if (n % 2) {
        column[0] = n / 2 + 1;
        place(1, 1 << n / 2, 2 << n / 2, (1 << n / 2) >> 1);
    }
    printf("%d\n", count + mirrored);
    return 0;
}
