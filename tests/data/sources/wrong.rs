// Counts a rook's single steps, not a knight's moves.
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let given: Vec<i32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    for r in 1..=given[0] {
        (1..=given[1]).for_each(|c| print!("{} ", (r - given[2]).abs() + (c - given[3]).abs()));
        println!();
    }
}
