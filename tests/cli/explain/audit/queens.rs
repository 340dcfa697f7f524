//! Claims about queens.

use std::sync::OnceLock;

use crate::explain::numbers;

/// Every placement, in order.
pub fn placements(n: i64) -> &'static [Vec<i64>] {
    fn extend(n: i64, above: &mut Vec<i64>, taken: u64, found: &mut Vec<Vec<i64>>) {
        let row = above.len() as i64;
        if row == n {
            found.push(above.clone());
        }
        for column in 1..=n {
            let lines = 1 << (column - 1) | 1 << (12 + row + column) | 1 << (51 + row - column);
            if row < n && taken & lines == 0 {
                above.push(column);
                extend(n, above, taken | lines, found);
                above.pop();
            }
        }
    }
    static FOUND: [OnceLock<Vec<Vec<i64>>>; 14] = [const { OnceLock::new() }; 14];
    FOUND[n as usize].get_or_init(|| {
        let mut found = Vec::new();
        extend(n, &mut Vec::new(), 0, &mut found);
        found
    })
}

pub fn answer(n: i64) -> Vec<Vec<i64>> {
    let all = placements(n);
    all.iter().take(3).cloned().chain([vec![all.len() as i64]]).collect()
}

pub fn first_false<'a>(n: i64, lines: &[Vec<&str>], claims: &[&'a str]) -> Option<&'a str> {
    claims.iter().copied().find(|claim| !holds(n, lines, claim))
}

fn holds(n: i64, lines: &[Vec<&str>], claim: &str) -> bool {
    let all = placements(n);
    let count = all.len() as i64;
    let words = |line: i64| &lines[line as usize - 1];
    let line = |line: i64| numbers(&words(line).join(" "));
    let printed: Vec<_> = (1..=lines.len() as i64).map(line).collect();
    let is_legal = |columns: &[i64]| all.iter().any(|placement| placement == columns);
    let lists_rightly = || all.iter().take(3).eq(printed.iter().take(all.len().min(3)));
    let says = |phrase: &str| claim.contains(phrase);
    let (size, said) = (n as usize, numbers(claim));

    match said[..] {
        _ if says("\n") => drawing_holds(claim, &line, all),
        [at, row, column, other_row, other_column, ref rest @ ..] if says("attack each other") => {
            let (down, across) = (other_row - row, (other_column - column).abs());
            line(at)[row as usize - 1] == column
                && line(at)[other_row as usize - 1] == other_column
                && down > 0
                && match rest {
                    [shared] => says("along column") && across == 0 && *shared == column,
                    _ => says("diagonal") && down == across && rest == [down, across],
                }
        }
        [at, earlier, ref columns @ ..] if says("repeats") => {
            earlier < at && line(at) == columns && line(earlier) == columns
        }
        _ if says("The next placement is") => is_legal(&said),
        [at, ref columns @ ..] if says("out of order") => {
            line(at) == columns && is_legal(columns) && all[at as usize - 1] != columns
        }
        [.., row, less, more] if says("comes first") => {
            let (due, row) = (&said[..size], row as usize - 1);
            let at = all.iter().position(|placement| placement == due).unwrap();
            let fate = match says("skipped") {
                true => !printed.iter().any(|columns| columns == due),
                false => line(said[size]) == due && said[size] as usize > at + 1,
            };
            fate && printed[at][..row] == due[..row]
                && (due[row], printed[at][row]) == (less, more)
                && less < more
        }
        [at] if says("a fourth one") => is_legal(&line(at)) && at > 3,
        [at, ..] if says("not a plain whole number") => words(at)
            .iter()
            .any(|word| word.parse::<i64>().map_or(true, |it| it.to_string() != *word)),
        [at, found, rows] if says("but the board has") => {
            words(at).len() as i64 == found && rows == n && found != n
        }
        [at, row, column, 1, last] if says("columns run from") => {
            line(at)[row as usize - 1] == column && last == n && !(1..=n).contains(&column)
        }
        [listed, wanted, ref due @ ..] if says("It lacks") => {
            wanted == count.min(3)
                && printed.iter().filter(|columns| columns.len() > 1).count() as i64 == listed
                && all[listed as usize] == due
        }
        [got, due] if says("and should be") => {
            lists_rightly() && printed.last() == Some(&vec![got]) && due == count && got != due
        }
        [due] if says("must follow them") => lists_rightly() && due == count && printed.len() <= 3,
        _ if says("The full list is") => said == all.concat(),
        [ref parts @ .., sum] if says("By the column of the first queen") => {
            let starting_at = |column| all.iter().filter(|each| each[0] == column).count() as i64;
            sum == count && (1..=n).map(starting_at).eq(parts.iter().copied())
        }
        _ if says("2x2 board") => n == 2,
        _ if says("adjacent rows") => n == 3,
        _ if says("The output is empty") && !lines.iter().all(Vec::is_empty) => false,
        _ if says("only one line") && lines.len() != 1 => false,
        [named, .., due] if says("so the answer is") => named == n && due == count && count < 3,
        [] => says("the first three placements") && count >= 3,
        _ => false,
    }
}

/// The queens drawn are those of the line named, or a legal placement; the marked ones attack.
fn drawing_holds(drawing: &str, line: &dyn Fn(i64) -> Vec<i64>, all: &[Vec<i64>]) -> bool {
    let rows: Vec<_> = drawing.lines().skip(1).collect();
    let (legend, rows) = rows.split_last().unwrap();
    let columns: Vec<_> = rows.iter().map(|row| row.find('Q').unwrap() as i64 / 3).collect();
    let marked: Vec<_> = (0..rows.len()).filter(|&row| rows[row].contains("[Q]")).collect();
    match marked[..] {
        [] => all.contains(&columns),
        [upper, lower] => {
            let across = (columns[upper] - columns[lower]).unsigned_abs() as usize;
            let between = rows.iter().filter(|row| row.contains('*')).count();
            columns == line(numbers(legend)[0])
                && (across == 0 || across == lower - upper)
                && between == lower - upper - 1
        }
        _ => false,
    }
}
