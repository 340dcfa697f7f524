//! Makes any bytes safe to show, and suggests names.

use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Stands where text was left out.
pub const ELLIPSIS: &str = "...";

/// One line of printable text: control characters, line ends and invalid UTF-8 are escaped.
pub fn printable(bytes: &[u8]) -> String {
    escape(bytes, |character| character.is_control() || is_invisible(character))
}

/// A name or a title, printable and with plain single spaces. `otherwise` stands in for a blank one.
pub fn one_line(typed: &str, otherwise: &str) -> String {
    let words = Vec::from_iter(typed.split_whitespace()).join(" ");
    printable(if words.is_empty() { otherwise } else { &words }.as_bytes())
}

/// As [`printable`], for an input or an output, where any byte can decide a verdict. It also escapes
/// the joiners and wide spaces that belong in a name or a statement.
pub fn revealed(bytes: &[u8]) -> String {
    escape(bytes, is_hidden)
}

/// Whether a reader would miss it, or take it for a plain space.
pub fn is_hidden(character: char) -> bool {
    let is_filler = matches!(character, '\u{115f}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}');
    let is_selector =
        matches!(character, '\u{34f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let takes_no_room = || character.width() == Some(0) && !is_combining_mark(character);
    match character.is_ascii() {
        true => character.is_control(),
        false => {
            character.is_control()
                || character.is_whitespace()
                || is_invisible(character)
                || is_filler
                || is_selector
                || takes_no_room()
        }
    }
}

/// Ends a message on two printable texts that differ, where the difference may not show: a Cyrillic
/// letter for a Latin one, or an accent as a character of its own. Otherwise it is empty.
pub fn code_points_if_alike(expected: &str, got: &str) -> String {
    let first = expected.chars().zip(got.chars()).find(|(one, other)| one != other);
    // An escape shows itself, and no one takes a wide character for a narrow one.
    let could_pass = |plain: char, other: char| {
        plain.is_ascii() && plain != '\\' && !other.is_ascii() && other.width() == Some(1)
    };
    match first {
        Some((one, other))
            if could_pass(one, other)
                || could_pass(other, one)
                || expected.nfkc().eq(got.nfkc()) =>
        {
            format!(" (U+{:04X} in place of U+{:04X})", other as u32, one as u32)
        }
        _ => String::new(),
    }
}

fn escape(bytes: &[u8], is_escaped: impl Fn(char) -> bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_ascii_control() {
                text.extend((character as u8).escape_ascii().map(char::from));
            } else if is_escaped(character) {
                let _ = write!(text, "{}", character.escape_unicode());
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// As [`printable`], but line ends stay, and tabs become spaces.
pub fn printable_lines(bytes: &[u8]) -> String {
    let lines = bytes.split(|&byte| byte == b'\n').map(|line| {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        line.split(|&byte| byte == b'\t').map(printable).collect::<Vec<_>>().join("    ")
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Characters that show as nothing or as a plain space, or that reorder the text around them.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}'
            | '\u{2028}'..='\u{202f}'
            | '\u{2060}'..='\u{206f}'
            | '\u{feff}'
            | '\u{fff9}'..='\u{fffb}'
            | '\u{fffe}' | '\u{ffff}'
    )
}

/// How many columns of a terminal printable text takes.
pub fn text_width(text: &str) -> usize {
    text.width()
}

/// One printable line, cut to `width` columns with an ellipsis if it is wider.
pub fn clip(text: &str, width: usize) -> String {
    // Combining marks take no room, so each counts as a column lest a flood of them get through.
    let columns = |character: char| character.width().unwrap_or(1).max(1);
    if text.chars().map(columns).sum::<usize>() <= width {
        return text.to_owned();
    }
    let mut used = ELLIPSIS.len();
    let kept = text.chars().take_while(|&character| {
        used += columns(character);
        used <= width
    });
    kept.chain(ELLIPSIS.chars()).collect()
}

/// One printable word of a command that the user may paste into a shell.
pub fn shell_word(word: impl AsRef<std::ffi::OsStr>) -> String {
    let bytes = word.as_ref().as_encoded_bytes();
    let text = printable(bytes);
    if text.as_bytes() != bytes {
        format!("$'{}'", bytes.escape_ascii())
    } else if !text.is_empty()
        && text.chars().all(|c| c.is_alphanumeric() || "/._-+,:@".contains(c))
    {
        text
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// The start of an input, to quote in a note.
pub fn excerpt_of_input(input: &[u8]) -> String {
    clip(&revealed(input.trim_ascii()), 40)
}

/// In lower case, and without accents.
pub fn without_accents(text: &str) -> Vec<char> {
    use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
    text.to_lowercase().nfd().filter(|&letter| !is_combining_mark(letter)).collect()
}

/// The runs of letters and the runs of digits, [`without_accents`].
pub fn folded(text: &str) -> Vec<String> {
    let (plain, kind) =
        (without_accents(text), |it: &char| (it.is_alphanumeric(), it.is_ascii_digit()));
    let runs = plain.chunk_by(|a, b| kind(a) == kind(b));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as `C, Java or Rust`.
pub fn any_of<Choice: AsRef<str>>(choices: impl IntoIterator<Item = Choice>) -> String {
    let choices = Vec::from_iter(choices);
    match Vec::from_iter(choices.iter().map(AsRef::as_ref)).split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

/// The known name that `typed` is most likely a misspelling of.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 256;
    if typed.is_empty() || typed.len() > LONGEST_NAME {
        return None;
    }
    let typed = typed.to_lowercase();
    let slips = |name: &'a str| {
        let lower = name.to_lowercase();
        let distance = strsim::osa_distance(&typed, &lower);
        let (shorter, longer) =
            if typed.len() < lower.len() { (&typed, &lower) } else { (&lower, &typed) };
        let near = distance <= longer.chars().count() / 3;
        let abbreviates = shorter.len() >= 3 && longer.starts_with(shorter.as_str());
        (near || abbreviates).then_some((distance, name))
    };
    known.into_iter().filter_map(slips).min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_read_as_a_list() {
        assert_eq!(any_of(["C"]), "C");
        assert_eq!(any_of(["C", "Java"]), "C or Java");
        assert_eq!(any_of(["C", "Java", "Rust"]), "C, Java or Rust");
    }

    #[test]
    fn what_could_steer_a_terminal_is_escaped() {
        assert_eq!(printable(b"\x1b[2J\0\xff\n"), r"\x1b[2J\x00\xff\n");
        assert_eq!(printable("\u{9b}\u{202e}\u{feff}".as_bytes()), r"\u{9b}\u{202e}\u{feff}");
        assert_eq!(printable_lines(b"a\r\n\tb\rc\n"), "a\n    b\\rc\n");
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let text = r#"Zoë's "八皇后" \ 1"#;
        assert_eq!(printable(text.as_bytes()), text);
    }

    #[test]
    fn data_hides_nothing_though_a_name_may_have_a_joiner() {
        let text = "a\u{200d}\u{3000}\u{2003}\u{fe0f}\u{3164}";
        assert_eq!(printable(text.as_bytes()), text);
        assert_eq!(revealed(text.as_bytes()), r"a\u{200d}\u{3000}\u{2003}\u{fe0f}\u{3164}");
        assert_eq!(revealed("नमस्ते 八 é".as_bytes()), "नमस्ते 八 é");
    }

    #[test]
    fn only_texts_that_look_alike_get_their_code_points() {
        assert_eq!(code_points_if_alike("-1", "\u{2212}1"), " (U+2212 in place of U+002D)");
        assert_eq!(code_points_if_alike("é", "e\u{301}"), " (U+0065 in place of U+00E9)");
        assert_eq!(code_points_if_alike("a:", "a："), " (U+FF1A in place of U+003A)");
        for (expected, got) in [("1", "2"), ("是", "否"), ("1", "否"), ("é", "")] {
            assert_eq!(code_points_if_alike(expected, got), "");
        }
    }

    #[test]
    fn clipping_counts_columns() {
        assert_eq!(clip("abcdef", 6), "abcdef");
        assert_eq!(clip("八皇后问题", 8), "八皇...");
    }

    #[test]
    fn only_a_likely_slip_gets_a_suggestion() {
        let known = ["time", "memory", "output"];
        assert_eq!(closest("time_limt", known), Some("time"));
        assert_eq!(closest("Memroy", known), Some("memory"));
        assert_eq!(closest("colour", known), None);
    }
}
