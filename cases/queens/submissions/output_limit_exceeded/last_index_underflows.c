// With no placement, the unsigned index of the last one wraps, and the loop never ends.
#include <stdio.h>
#include <string.h>

static int n, count, column[16];
static char lines[3][128];

static void place(int row, int down, int left, int right) {
    if (row == n) {
        for (int i = 0; i < n && count < 3; i++) {
            if (column[i] > 9) lines[count][3 * i] = '1';
            lines[count][3 * i + 1] = '0' + column[i] % 10;
        }
        count++;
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
    memset(lines, ' ', sizeof lines);
    place(0, 0, 0, 0);
    unsigned last = (count < 3 ? count : 3) - 1;
    for (unsigned k = 0; k <= last; k++) printf("%.128s\n", lines[k % 3]);
    printf("%d\n", count);
    return 0;
}
