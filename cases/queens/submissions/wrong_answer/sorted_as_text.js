// Sorts the placements as strings, so 10 comes before 2.
const n = Number(require("fs").readFileSync(0, "utf8"));
const found = [];
const columns = [];

function place(row, down, left, right) {
  if (row === n) found.push(columns.join(" "));
  for (let open = ~(down | left | right) & ((1 << n) - 1); open; open &= open - 1) {
    const bit = open & -open;
    columns[row] = 32 - Math.clz32(bit);
    place(row + 1, down | bit, (left | bit) << 1, (right | bit) >> 1);
  }
}

place(0, 0, 0, 0);
console.log([...found.sort().slice(0, 3), found.length].join("\n"));
