// Knight distances by breadth-first search.
const [n, m, x, y] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);
const steps = Array.from({ length: n }, () => Array(m).fill(-1));
steps[x - 1][y - 1] = 0;
const open = [[x - 1, y - 1]];
for (const [row, column] of open) {
  for (let r = Math.max(row - 2, 0); r < Math.min(row + 3, n); r++) {
    for (let c = Math.max(column - 2, 0); c < Math.min(column + 3, m); c++) {
      if (Math.abs((r - row) * (c - column)) === 2 && steps[r][c] < 0) {
        steps[r][c] = steps[row][column] + 1;
        open.push([r, c]);
      }
    }
  }
}
for (const line of steps) console.log(line.join(" "));
