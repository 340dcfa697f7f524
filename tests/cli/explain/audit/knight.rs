//! Claims about knight.

use std::collections::VecDeque;

use crate::explain::numbers;

type Square = (i64, i64);

fn is_move(from: Square, to: Square) -> bool {
    ((from.0 - to.0) * (from.1 - to.1)).abs() == 2
}

fn around(n: i64, m: i64, from: Square) -> impl Iterator<Item = Square> {
    let near = |at: i64, side: i64| (at - 2).max(1)..=(at + 2).min(side);
    let squares =
        near(from.0, n).flat_map(move |row| near(from.1, m).map(move |column| (row, column)));
    squares.filter(move |&to| is_move(from, to))
}

pub fn distances(n: i64, m: i64, start: Square) -> Vec<Vec<i64>> {
    distances_by(n, m, start, |_| true)
}

/// For a knight that makes only the moves that `knows` accepts.
pub fn distances_by(
    n: i64,
    m: i64,
    start: Square,
    knows: impl Fn(Square) -> bool,
) -> Vec<Vec<i64>> {
    let mut grid = vec![vec![-1; m as usize]; n as usize];
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((from, moves)) = queue.pop_front() {
        let cell = &mut grid[from.0 as usize - 1][from.1 as usize - 1];
        if *cell == -1 {
            *cell = moves;
            let known = around(n, m, from).filter(|to| knows((to.0 - from.0, to.1 - from.1)));
            queue.extend(known.map(|to| (to, moves + 1)));
        }
    }
    grid
}

/// Each `(row,column)` in `text`.
fn squares_in(text: &str) -> Vec<Square> {
    let inside = text.split('(').skip(1).map(|rest| numbers(rest.split(')').next().unwrap()));
    inside.map(|pair| (pair[0], pair[1])).collect()
}

struct Facts<'a> {
    n: i64,
    m: i64,
    start: Square,
    lines: &'a [Vec<&'a str>],
    words: Vec<&'a str>,
    right: Vec<Vec<i64>>,
    /// The square that the witness is about.
    subject: Square,
}

pub fn first_false<'a>(input: &[i64], lines: &[Vec<&str>], claims: &[&'a str]) -> Option<&'a str> {
    let &[n, m, x, y] = input else { panic!("{input:?}") };
    let subject = claims.iter().find(|claim| claim.starts_with("Row ")).map(|claim| numbers(claim));
    let subject = subject.map_or((0, 0), |said| (said[0], said[1]));
    let right = distances(n, m, (x, y));
    let facts = Facts { n, m, start: (x, y), lines, words: lines.concat(), right, subject };
    claims.iter().copied().find(|claim| !facts.bear_out(claim))
}

impl Facts<'_> {
    fn due(&self, (row, column): Square) -> i64 {
        self.right[row as usize - 1][column as usize - 1]
    }

    fn word(&self, (row, column): Square) -> &str {
        self.words[((row - 1) * self.m + column - 1) as usize]
    }

    fn got(&self, square: Square) -> i64 {
        self.word(square).parse().unwrap_or(i64::MAX)
    }

    fn wrong(&self) -> Vec<Square> {
        let squares = (1..=self.n).flat_map(|row| (1..=self.m).map(move |column| (row, column)));
        squares.filter(|&square| self.word(square) != self.due(square).to_string()).collect()
    }

    fn around(&self, square: Square) -> Vec<Square> {
        around(self.n, self.m, square).collect()
    }

    fn bear_out(&self, claim: &str) -> bool {
        let says = |phrase: &str| claim.contains(phrase);
        match numbers(claim)[..] {
            _ if says("\n") && says("a mark is") => self.map_holds(claim),
            _ if says("\n") => self.board_holds(claim),
            [n, m, ref found @ ..] if says("The board has") => {
                (n, m) == (self.n, self.m) && self.shape_holds(claim, found)
            }
            [count, area, ..] if says(" wrong") => {
                let wrong = self.wrong();
                let nearest =
                    wrong.iter().map(|&each| self.due(each)).filter(|&due| due >= 0).min();
                let in_band = |line: &str, place: fn(&Square) -> i64| {
                    claim.split_once(line).is_none_or(|(_, rest)| {
                        let ends = numbers(rest);
                        let band = ends[0]..=ends[usize::from(rest.starts_with('s'))];
                        wrong.iter().all(|each| band.contains(&place(each)))
                    })
                };
                (count, area) == (wrong.len() as i64, self.n * self.m)
                    && in_band("row", |each| each.0)
                    && in_band("column", |each| each.1)
                    && squares_in(claim)
                        .iter()
                        .all(|each| wrong.contains(each) && Some(self.due(*each)) == nearest)
            }
            _ if claim.starts_with("Row ") => self.value_holds(claim),
            _ => self.reason_holds(claim),
        }
    }

    fn shape_holds(&self, claim: &str, found: &[i64]) -> bool {
        let widths: Vec<_> =
            self.lines.iter().map(|line| line.len() as i64).filter(|&it| it > 0).collect();
        let lines = widths.len() as i64;
        match *found {
            [] => lines == 0,
            [count, width] => {
                count == lines
                    && widths.iter().all(|&each| each == width)
                    && (count, width) != (self.n, self.m)
            }
            [count, line, ..] => {
                let rest = numbers(claim.rsplit('`').next().unwrap());
                let odd = widths.iter().filter(|&&width| width != self.m).count() as i64;
                count == lines
                    && self.lines[line as usize - 1].len() as i64 == rest[0]
                    && rest[0] != self.m
                    && odd == *rest.get(1).unwrap_or(&1)
            }
            _ => false,
        }
    }

    fn value_holds(&self, claim: &str) -> bool {
        let (head, tail) = claim.split_once(", but ").unwrap();
        let (square, due) = (self.subject, self.due(self.subject));
        let said = numbers(tail);
        head.trim_end_matches('`').ends_with(self.word(square))
            && self.wrong()[0] == square
            && match tail {
                _ if tail.contains("starts there") => square == self.start,
                _ if tail.contains("never get there") => due == -1,
                _ if tail.contains("no path is that short") => {
                    said == [due] && self.got(square) < due
                }
                _ => said[0] == due && self.path_holds(tail, due),
            }
    }

    fn path_holds(&self, text: &str, moves: i64) -> bool {
        let parts: Vec<_> = text.split("...").collect();
        let (path, head) = (squares_in(text), squares_in(parts[0]));
        let left_out = parts.get(1).map_or(0, |gap| numbers(gap)[0]);
        let step_holds = |at: usize| match at == head.len() {
            true => {
                let (row, column) = path[at];
                distances(self.n, self.m, path[at - 1])[row as usize - 1][column as usize - 1]
                    == left_out + 1
            }
            false => is_move(path[at - 1], path[at]),
        };
        path[0] == self.start
            && path.last() == Some(&self.subject)
            && path.len() as i64 + left_out == moves + 1
            && path.iter().all(|&square| self.due(square) >= 0)
            && (1..path.len()).all(step_holds)
    }

    /// Why the square cannot be reached, or not so soon.
    fn reason_holds(&self, claim: &str) -> bool {
        let says = |phrase: &str| claim.contains(phrase);
        let (square, start, named) = (self.subject, self.start, squares_in(claim));
        let (down, across) = ((square.0 - start.0).abs(), (square.1 - start.1).abs());
        let got = self.got(square);
        match numbers(claim)[..] {
            _ if says("leaves the board") => named == [start] && self.around(start).is_empty(),
            _ if says("No square of the board") => {
                named == [square] && self.around(square).is_empty()
            }
            [2, lane, offset, .., gap] if says("With two") => {
                let (side, at, from, along) = match says("two rows") {
                    true => (self.n, square.0, start.0, across),
                    false => (self.m, square.1, start.1, down),
                };
                (side, lane, gap) == (2, at, along)
                    && offset == (at - from).abs() * 2
                    && gap % 4 != offset
            }
            _ if says("Only the start") => named == [start] && square != start,
            [gap, _, _, most, moves, reach] if says("covers at most") => {
                let (true_gap, true_most) = match () {
                    () if says("together") => (down + across, 3),
                    () if says("rows") => (down, 2),
                    () => (across, 2),
                };
                (gap, most) == (true_gap, true_most)
                    && reach == most * moves
                    && reach < gap
                    && got - moves <= 1
            }
            [rows, columns, ..] if says("not a knight's move") => {
                (rows, columns) == (down, across) && !is_move(start, square)
            }
            _ if says("colour") => {
                let parity = (down + across) % 2;
                named == [start, square]
                    && says(["be even", "be odd"][parity as usize])
                    && got % 2 != parity
            }
            _ if says("the first move ends on") => {
                let (last, first) = claim.split_once(", but").unwrap();
                let (last, first) = (squares_in(last), squares_in(first));
                last == self.around(square)
                    && first == self.around(start)
                    && !last.iter().any(|each| first.contains(each))
            }
            [.., least] if says("The last move would start") => {
                named == self.around(square)
                    && least >= got - 1
                    && named.iter().all(|&each| self.due(each) >= least)
                    && (!says("itself says") || named.iter().all(|&each| self.got(each) >= least))
            }
            [_, _, value, ..] if says("Counting down") => {
                let end = named[0];
                self.got(end) == value
                    && end != start
                    && (value == 0
                        || self.around(end).iter().all(|&each| self.got(each) != value - 1))
            }
            _ => false,
        }
    }

    /// Every square is drawn as it was printed, and exactly the wrong ones are in brackets.
    fn board_holds(&self, drawing: &str) -> bool {
        let wrong = self.wrong();
        let rows: Vec<_> = drawing.lines().filter_map(|line| line.split('|').nth(1)).collect();
        rows.len() as i64 == self.n
            && (1..).zip(rows).all(|(row, cells)| {
                let cells = cells.replace('[', " [").replace(']', "] ");
                let due = (1..=self.m).map(|column| match self.word((row, column)) {
                    word if wrong.contains(&(row, column)) => format!("[{word}]"),
                    word => word.to_owned(),
                });
                due.eq(cells.split_whitespace().take(self.m as usize))
            })
    }

    /// Exactly the blocks that hold a wrong square are marked.
    fn map_holds(&self, drawing: &str) -> bool {
        let lines: Vec<_> = drawing.lines().skip(1).collect();
        let (legend, rows) = lines.split_last().unwrap();
        let block = numbers(legend);
        let mut due: Vec<_> =
            self.wrong().iter().map(|at| ((at.0 - 1) / block[0], (at.1 - 1) / block[1])).collect();
        due.sort_unstable();
        due.dedup();
        let marked = (0..).zip(rows).flat_map(|(row, line)| {
            (0..)
                .zip(line[4..].chars())
                .filter(|(_, mark)| "x#".contains(*mark))
                .map(move |(column, _)| (row, column))
        });
        marked.eq(due)
    }
}
