// The standard queue; single spaces, and no line end after the last row.
#include <iostream>
#include <queue>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n, m, x, y;
    std::cin >> n >> m >> x >> y;
    std::vector<std::vector<int>> dist(n, std::vector<int>(m, -1));
    std::queue<std::pair<int, int>> open;
    dist[x - 1][y - 1] = 0;
    for (open.push({x - 1, y - 1}); !open.empty(); open.pop()) {
        int row = open.front().first, column = open.front().second;
        for (int down : {-2, -1, 1, 2})
            for (int sign : {-1, 1}) {
                int i = row + down, j = column + sign * 2 / down;
                if (i < 0 || i >= n || j < 0 || j >= m || dist[i][j] >= 0) continue;
                dist[i][j] = dist[row][column] + 1;
                open.push({i, j});
            }
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) std::cout << (j ? " " : i ? "\n" : "") << dist[i][j];
}
