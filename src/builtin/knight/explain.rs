//! Puts together the explanation of a wrong answer to knight.

use super::sheet::{self, Sheet};
use super::solve::{Board, Distances, Square};
use super::{Knight, parse, picture, slips, witness};
use crate::builtin::{printed, slip};
use crate::model::{Explainer, Explanation, counted};

impl Explainer for Knight {
    fn explain(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Option<Explanation> {
        let board = parse(input).ok()?;
        let right = Distances::search(board);
        let misshapen = sheet::misshapen(board.rows, board.columns, output);
        // One line, or one value a line, can be read in only one way.
        let is_a_list = || [1, board.area()].contains(&printed::lines(output).count());
        let sheet = Sheet::read(board, output).filter(|_| misshapen.is_none() || is_a_list());
        let mut explanation = match &sheet {
            Some(sheet) => wrong_squares(sheet, &right)?,
            None if printed::words(answer).eq(printed::words(output)) => return None,
            None => Explanation::default(),
        };
        explanation.sentences.extend(misshapen);
        let mut fits = slips::of_layout(board, answer, output);
        fits.extend(sheet.iter().flat_map(|sheet| slips::of_values(sheet, &right)));
        Some(slip::diagnose(fits, explanation))
    }
}

fn wrong_squares(sheet: &Sheet, right: &Distances) -> Option<Explanation> {
    let wrong: Vec<_> =
        sheet.board.squares().filter(|&square| sheet.at(square) != right.to(square)).collect();
    let mut sentences = witness::against(*wrong.first()?, sheet, right);
    sentences.push(extent(sheet.board, &wrong, right));
    let drawing = picture::draw(sheet, right, &wrong);
    Some(Explanation { sentences, drawing, ..Explanation::default() })
}

/// How many squares are wrong, and where to start looking.
fn extent(board: Board, wrong: &[Square], right: &Distances) -> String {
    let verb = if wrong.len() == 1 { "is" } else { "are" };
    let squares = counted(board.area(), "square");
    let mut sentence = format!("{} of {squares} {verb} wrong", wrong.len());
    let first = wrong[0];
    if wrong.len() > 1 && board.rows > 1 && board.columns > 1 {
        if wrong.iter().all(|square| square.row == first.row) {
            sentence += &format!(", all in row {}", first.row);
        } else if wrong.iter().all(|square| square.column == first.column) {
            sentence += &format!(", all in column {}", first.column);
        }
    }
    // A search goes wrong near the start first, and the rest often follows from that.
    let reachable = wrong.iter().filter(|&&square| right.to(square) >= 0);
    match reachable.min_by_key(|&&square| right.to(square)) {
        Some(&nearest) if nearest != first && nearest != board.start => {
            format!("{sentence}; the one fewest moves from the start is {nearest}.")
        }
        _ => sentence + ".",
    }
}
