//! Tells an interpreter's report of a crash from a contestant's imitation of one.

use std::io::{self, BufRead};

use memchr::memmem;

use crate::files::data;
use crate::model::Data;

/// For Python, Java, Node and Go: the start of a line that every such report has, and of its first.
const TRACES: [(&str, &str); 5] = [
    ("Traceback (most recent call last):", "Traceback"),
    ("SyntaxError:", "  File \""),
    ("Exception in thread \"", "Exception in thread"),
    ("Node.js v", "node:"),
    ("goroutine 1 [", "panic:"),
];
const SHELL: (&str, &str) = (": syntax error", "/");

/// Whether a program's `stderr` reports its own failure. Its message may quote the contestant, so a
/// trace counts only if it names the program's `own_path`, or is not in the contestant's `output`.
/// Where the output was not kept, a trace counts too if it is the first thing said.
pub fn is_own(stderr: &[u8], own_path: Option<&str>, output: Option<&Data>) -> io::Result<bool> {
    let said = String::from_utf8_lossy(stderr);
    let has_line = |start: &str| said.lines().any(|line| line.starts_with(start));
    let from_shell =
        |line: &str| line.starts_with('/') && line.to_ascii_lowercase().contains(SHELL.0);
    let traces = TRACES.into_iter().filter(|(sign, _)| has_line(sign));
    for (sign, opening) in traces.chain(said.lines().any(from_shell).then_some(SHELL)) {
        let is_own = own_path.is_some_and(|path| said.contains(path))
            || match output {
                Some(output) => !mentions(data::open(output)?, sign)?,
                None => said.starts_with(opening),
            };
        if is_own {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Only letters are compared, since a checker may tidy what it quotes.
fn mentions(mut text: impl BufRead, words: &str) -> io::Result<bool> {
    fn letters(bytes: &[u8]) -> impl Iterator<Item = u8> {
        bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).map(u8::to_ascii_lowercase)
    }
    let wanted: Vec<u8> = letters(words.as_bytes()).collect();
    let mut window = Vec::new();
    while memmem::find(&window, &wanted).is_none() {
        window.drain(..window.len().saturating_sub(wanted.len()));
        let chunk = text.fill_buf()?;
        let count = chunk.len().min(1 << 16);
        if count == 0 {
            return Ok(false);
        }
        window.extend(letters(&chunk[..count]));
        text.consume(count);
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PYTHON: &str = "Traceback (most recent call last):\n  File \"/built/c.py\", line 1\n";

    #[test]
    fn without_the_output_a_trace_must_come_first_or_name_the_program() {
        let is_own = |said: &str, path| is_own(said.as_bytes(), Some(path), None).unwrap();
        assert!(is_own(PYTHON, "/other/c.py"));
        assert!(is_own(&format!("round 1\n{PYTHON}"), "/built/c.py"));
        assert!(!is_own(&format!("bad query:\n{PYTHON}"), "/other/c.py"));
        assert!(!is_own("/built/c.py: bad query", "/built/c.py"));
    }

    #[test]
    fn words_are_found_wherever_a_buffer_ends() {
        for size in 1..20 {
            let text = || io::BufReader::with_capacity(size, &b"abc NODE .js\nv1"[..]);
            assert!(mentions(text(), "Node.js v").unwrap());
            assert!(!mentions(text(), "SyntaxError:").unwrap());
        }
    }
}
