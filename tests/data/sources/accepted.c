/* Knight distances by breadth-first search. */
#include <math.h>
#include <stdio.h>
#include <string.h>

static int steps[400 * 400], queue[400 * 400];

int main(void) {
    int n, m, x, y, head = 0, tail = 0;
    if (scanf("%d %d %d %d", &n, &m, &x, &y) != 4) return 1;
    memset(steps, -1, sizeof steps);
    steps[queue[tail++] = (x - 1) * m + y - 1] = 0;
    while (head < tail) {
        int from = queue[head++];
        for (int down = -2; down <= 2; down++)
            for (int right = -2; right <= 2; right++) {
                int row = from / m + down, column = from % m + right;
                if (down * down + right * right != 5) continue;
                if (row < 0 || row >= n || column < 0 || column >= m) continue;
                if (steps[row * m + column] < 0) steps[queue[tail++] = row * m + column] = steps[from] + 1;
            }
    }
    /* cbrt needs the maths library. */
    for (int at = 0; at < lround(cbrt((double)n * n * n)) * m; at++)
        printf("%d%c", steps[at], at % m == m - 1 ? '\n' : ' ');
    return 0;
}
