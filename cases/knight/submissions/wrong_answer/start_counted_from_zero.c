// Searches a board numbered from 0, but leaves the start numbered from 1.
#include <stdio.h>
#include <string.h>

static const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
static const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};
static int dist[401][401], qx[160001], qy[160001];

int main(void) {
    int n, m, x, y;
    if (scanf("%d %d %d %d", &n, &m, &x, &y) != 4) return 1;
    memset(dist, -1, sizeof dist);
    int head = 0, tail = 0;
    dist[x][y] = 0;
    qx[tail] = x, qy[tail++] = y;
    while (head != tail) {
        int cx = qx[head], cy = qy[head++];
        for (int k = 0; k < 8; k++) {
            int nx = cx + dx[k], ny = cy + dy[k];
            if (nx < 0 || nx >= n || ny < 0 || ny >= m || dist[nx][ny] != -1) continue;
            dist[nx][ny] = dist[cx][cy] + 1;
            qx[tail] = nx, qy[tail++] = ny;
        }
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) printf("%-5d", dist[i][j]);
        printf("\n");
    }
    return 0;
}
