// Knight distances by breadth-first search.
#![deny(warnings)]
use std::collections::VecDeque;

fn main() {
    let unused = 0;
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let given: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (n, m, x, y) = (given[0], given[1], given[2] - 1, given[3] - 1);
    let mut steps = vec![vec![-1; m]; n];
    steps[x][y] = 0;
    let mut open = VecDeque::from([(x, y)]);
    while let Some((row, column)) = open.pop_front() {
        for r in row.saturating_sub(2)..n.min(row + 3) {
            for c in column.saturating_sub(2)..m.min(column + 3) {
                if r.abs_diff(row) * c.abs_diff(column) == 2 && steps[r][c] < 0 {
                    steps[r][c] = steps[row][column] + 1;
                    open.push_back((r, c));
                }
            }
        }
    }
    for line in steps {
        println!("{}", line.iter().map(|count| format!("{count:<5}")).collect::<String>());
    }
}
