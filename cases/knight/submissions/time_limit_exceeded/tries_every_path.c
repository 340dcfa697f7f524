// Follows every path that repeats no square.
#include <stdio.h>
#include <string.h>

static const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
static const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};
static int n, m, dist[401][401], on_path[401][401];

static void walk(int x, int y, int moves) {
    if (x < 1 || x > n || y < 1 || y > m || on_path[x][y]) return;
    if (dist[x][y] == -1 || moves < dist[x][y]) dist[x][y] = moves;
    on_path[x][y] = 1;
    for (int k = 0; k < 8; k++) walk(x + dx[k], y + dy[k], moves + 1);
    on_path[x][y] = 0;
}

int main(void) {
    int x, y;
    if (scanf("%d %d %d %d", &n, &m, &x, &y) != 4) return 1;
    memset(dist, -1, sizeof dist);
    walk(x, y, 0);
    for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= m; j++) printf("%-5d", dist[i][j]);
        printf("\n");
    }
    return 0;
}
