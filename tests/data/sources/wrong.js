// Counts a rook's single steps, not a knight's moves.
const [n, m, x, y] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
for (let r = 1; r <= n; r++) {
  console.log(Array.from({ length: m }, (_, c) => Math.abs(r - x) + Math.abs(c + 1 - y)).join(" "));
}
