//! Splits a source into words, strings and marks, without its comments and disabled code.
//!
//! This is no parser: it reads enough of each language to find a class's name or a file's.

use std::collections::HashSet;

use crate::model::Syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    /// As written between the quotes.
    Text(&'a str),
    Mark(char),
}

use Token::{Mark, Text, Word};

/// The tokens that the compiler would see.
pub fn tokens(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let all = Lexer { rest: source, syntax };
    match syntax {
        Syntax::C | Syntax::Pascal => without_disabled(&all.collect::<Vec<_>>()),
        _ => all.filter(|token| *token != Mark('\n')).collect(),
    }
}

struct Lexer<'a> {
    rest: &'a str,
    syntax: Syntax,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn skip_comment(&mut self) -> bool {
        let kinds: &[(&str, &str)] = match self.syntax {
            Syntax::Python => &[("#", "\n")],
            Syntax::Pascal => &[("//", "\n"), ("(*", "*)"), ("{", "}")],
            Syntax::Other => &[("#", "\n"), ("//", "\n"), ("/*", "*/")],
            _ => &[("//", "\n"), ("/*", "*/"), ("\\\n", "")],
        };
        let Some((open, close)) = kinds.iter().find(|(open, _)| self.rest.starts_with(open)) else {
            return false;
        };
        self.take(open.len());
        self.take(self.rest.find(close).unwrap_or(usize::MAX));
        self.take(if *close == "\n" { 0 } else { close.len() });
        true
    }

    fn text(&mut self) -> Option<&'a str> {
        let quotes: &[&str] = match self.syntax {
            Syntax::Python | Syntax::Java | Syntax::Other => &["\"\"\"", "'''", "\"", "'"],
            Syntax::Go | Syntax::Javascript => &["`", "\"", "'"],
            Syntax::Pascal => &["'"],
            // In Rust a lone quote starts a lifetime.
            Syntax::Rust if !self.rest.starts_with("'\"'") => &["\""],
            Syntax::C | Syntax::Rust => &["\"", "'"],
        };
        let quote = *quotes.iter().find(|quote| self.rest.starts_with(**quote))?;
        self.take(quote.len());
        let spans_lines = quote.len() == 3 || quote == "`" || self.syntax == Syntax::Rust;
        let mut escaped = false;
        let end = self.rest.char_indices().find(|&(at, c)| {
            let ends =
                !escaped && (self.rest[at..].starts_with(quote) || c == '\n' && !spans_lines);
            escaped = !escaped && c == '\\' && self.syntax != Syntax::Pascal;
            ends
        });
        let text = self.take(end.map_or(usize::MAX, |(at, _)| at));
        self.rest = self.rest.strip_prefix(quote).unwrap_or(self.rest);
        Some(text)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let is_in_word = |c: char| {
            c.is_ascii_alphanumeric() || c == '_' || c == '$' || !c.is_ascii() && !c.is_whitespace()
        };
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
            // Pascal's `{$ifdef X}` comes out as C's `#ifdef X` would, up to the brace.
            if self.syntax == Syntax::Pascal && self.rest.starts_with("{$") {
                self.take(2);
                return Some(Mark('#'));
            }
            if !self.skip_comment() {
                break;
            }
        }
        if let Some(text) = self.text() {
            return Some(Text(text));
        }
        let first = self.rest.chars().next()?;
        if is_in_word(first) {
            return Some(Word(self.take(self.rest.find(|c| !is_in_word(c)).unwrap_or(usize::MAX))));
        }
        self.take(first.len_utf8());
        Some(Mark(if self.syntax == Syntax::Pascal && first == '}' { '\n' } else { first }))
    }
}

/// One `#if` that we are inside.
struct Conditional {
    live: bool,
    /// No later branch can be live: one was, or we could not tell.
    settled: bool,
}

/// Drops each branch that is off, or that we cannot tell to be on.
fn without_disabled<'a>(all: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut defined = HashSet::from(["ONLINE_JUDGE", "__linux__", "__GNUC__"]);
    let mut open: Vec<Conditional> = Vec::new();
    let mut kept = Vec::new();
    for line in all.split(|token| *token == Mark('\n')) {
        let is_directive = |pair: &[Token]| match pair {
            [Mark('#'), Word(name)] => ["if", "ifdef", "ifndef", "elif", "else", "endif", "define"]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name)),
            _ => false,
        };
        let live = open.last().is_none_or(|innermost| innermost.live);
        let (code, directive) =
            line.split_at(line.windows(2).position(is_directive).unwrap_or(line.len()));
        if live {
            kept.extend(code);
        }
        let [_, Word(name), condition @ ..] = directive else { continue };
        let name = name.to_ascii_lowercase();
        let truth = match (name.as_str(), condition) {
            ("else", _) => Some(true),
            ("ifndef", _) => holds(condition, &defined).map(|truth| !truth),
            _ => holds(condition, &defined),
        };
        let branch = |settled: bool| Conditional {
            live: !settled && truth == Some(true),
            settled: settled || truth != Some(false),
        };
        match (name.as_str(), condition) {
            ("define", [Word(name), ..]) if live => {
                defined.insert(name);
                kept.extend(directive);
            }
            ("if" | "ifdef" | "ifndef", _) => open.push(branch(!live)),
            ("elif" | "else", _) => {
                let before = open.pop();
                open.extend(before.map(|before| branch(before.settled)));
            }
            ("endif", _) => drop(open.pop()),
            _ => {}
        }
    }
    kept
}

/// Knows a name, a number, `defined` and `!`.
fn holds(condition: &[Token], defined: &HashSet<&str>) -> Option<bool> {
    let negated = condition.iter().filter(|token| **token == Mark('!')).count() % 2 == 1;
    let mut terms =
        condition.iter().filter(|it| !matches!(it, Mark('!' | '(' | ')') | Word("defined")));
    let (Some(Word(term)), None) = (terms.next(), terms.next()) else { return None };
    Some(
        term.parse::<u64>().map_or_else(|_| defined.contains(term), |number| number != 0)
            != negated,
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn words(source: &str, syntax: Syntax) -> String {
        let word = |token| if let Word(word) = token { Some(word) } else { None };
        tokens(source, syntax).into_iter().filter_map(word).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn comments_and_strings_hold_no_words() {
        assert_eq!(words("a /* b */ \"c \\\" // d\" e // f\n'\"' g", Syntax::C), "a e g");
        assert_eq!(words("a # b\n'''c\nd''' e", Syntax::Python), "a e");
        assert_eq!(words("a { b } (* c *) 'd\\' e", Syntax::Pascal), "a e");
        assert_eq!(words("&'a b '\"' c", Syntax::Rust), "a b c");
    }

    #[test]
    fn only_the_branches_that_compile_are_kept() {
        let source = "#ifndef ONLINE_JUDGE\na\n#if 1\nb\n#else\nc\n#endif\n#elif !defined(L)\nd\n#else\ne\n#endif\nf";
        assert_eq!(words(source, Syntax::C), "d f");
        assert_eq!(words("#if A > 2\na\n#else\nb\n#endif\nc", Syntax::C), "c");
        assert_eq!(words("a {$IFDEF L} b {$ELSE} c {$ENDIF} d", Syntax::Pascal), "a c d");
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn any_text_gives_at_most_a_token_a_character(source in "([\"'`\\\\/*#{}$()\n a中]|#if|#else|#endif){0,40}") {
            for syntax in [Syntax::C, Syntax::Go, Syntax::Pascal, Syntax::Python, Syntax::Rust] {
                prop_assert!(tokens(&source, syntax).len() <= source.chars().count());
            }
        }
    }
}
