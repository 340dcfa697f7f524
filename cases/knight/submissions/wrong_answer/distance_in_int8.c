// Keeps distances in a signed byte.
#include <stdio.h>

static const int dx[8] = {1, 2, 2, 1, -1, -2, -2, -1};
static const int dy[8] = {2, 1, -1, -2, -2, -1, 1, 2};
static signed char dist[401][401], seen[401][401];
static int qx[160000], qy[160000];

int main(void) {
    int n, m, x, y;
    if (scanf("%d %d %d %d", &n, &m, &x, &y) != 4) return 1;
    int head = 0, tail = 0;
    seen[x][y] = 1;
    qx[tail] = x, qy[tail++] = y;
    while (head != tail) {
        int cx = qx[head], cy = qy[head++];
        for (int k = 0; k < 8; k++) {
            int nx = cx + dx[k], ny = cy + dy[k];
            if (nx < 1 || nx > n || ny < 1 || ny > m || seen[nx][ny]) continue;
            seen[nx][ny] = 1;
            dist[nx][ny] = dist[cx][cy] + 1;
            qx[tail] = nx, qy[tail++] = ny;
        }
    }
    for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= m; j++) printf("%-5d", seen[i][j] ? dist[i][j] : -1);
        printf("\n");
    }
    return 0;
}
