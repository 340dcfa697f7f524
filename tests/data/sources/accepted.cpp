// Knight distances by breadth-first search.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m, x, y;
    cin >> n >> m >> x >> y;
    vector steps(n, vector(m, -1));
    queue<pair<int, int>> open;
    steps[x - 1][y - 1] = 0;
    for (open.emplace(x - 1, y - 1); !open.empty(); open.pop()) {
        auto [row, column] = open.front();
        for (int r = max(row - 2, 0); r <= min(row + 2, n - 1); r++)
            for (int c = max(column - 2, 0); c <= min(column + 2, m - 1); c++)
                if (abs((r - row) * (c - column)) == 2 && steps[r][c] < 0) {
                    steps[r][c] = steps[row][column] + 1;
                    open.emplace(r, c);
                }
    }
    for (auto &line : steps) {
        for (int count : line) cout << left << setw(5) << count;
        cout << '\n';
    }
}
