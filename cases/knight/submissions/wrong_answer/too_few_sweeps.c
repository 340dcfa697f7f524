// Relaxes the board from the top four times, not until nothing changes.
#include <stdio.h>
#include <string.h>

static const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
static const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};
static int dist[401][401];

int main(void) {
    int n, m, x, y;
    if (scanf("%d %d %d %d", &n, &m, &x, &y) != 4) return 1;
    memset(dist, -1, sizeof dist);
    dist[x][y] = 0;
    for (int sweep = 0; sweep < 4; sweep++)
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= m; j++)
                for (int k = 0; k < 8 && dist[i][j] != -1; k++) {
                    int nx = i + dx[k], ny = j + dy[k];
                    if (nx < 1 || nx > n || ny < 1 || ny > m) continue;
                    if (dist[nx][ny] == -1 || dist[nx][ny] > dist[i][j] + 1)
                        dist[nx][ny] = dist[i][j] + 1;
                }
    for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= m; j++) printf("%-5d", dist[i][j]);
        printf("\n");
    }
    return 0;
}
