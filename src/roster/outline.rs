//! Reads from a source what it needs of other files, and whether a program can start from it.

use std::collections::BTreeSet;

use super::layout::stem;

const C_FAMILY: [&str; 10] = ["c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "inc"];

/// How the files of a language find each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    C,
    Go,
    Jvm,
    Pascal,
    Python,
    Rust,
    Other,
}

impl Family {
    pub fn of(name: &str) -> Self {
        match name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            extension if C_FAMILY.contains(&extension) => Self::C,
            "go" => Self::Go,
            "java" | "kt" => Self::Jvm,
            "pas" | "pp" | "dpr" | "lpr" => Self::Pascal,
            "py" | "py3" => Self::Python,
            "rs" => Self::Rust,
            _ => Self::Other,
        }
    }

    pub fn needs_main(self) -> bool {
        matches!(self, Self::C | Self::Go | Self::Jvm | Self::Rust)
    }

    pub fn builds_an_executable(self) -> bool {
        matches!(self, Self::C | Self::Go | Self::Pascal | Self::Rust)
    }
}

/// What a source or a header says about other files.
pub struct Outline {
    /// What other files call it.
    pub name: String,
    /// `None` for a header.
    pub language: Option<String>,
    pub family: Family,
    pub has_main: bool,
    /// The stems that it includes or imports.
    pub wanted: BTreeSet<String>,
    /// The C functions that it has a prototype for.
    pub declared: BTreeSet<String>,
    /// The C functions that it offers to other files.
    pub defined: BTreeSet<String>,
}

impl Outline {
    pub fn new(name: &str, language: Option<&str>, text: &str) -> Self {
        let family = Family::of(name);
        let code = match family {
            Family::C | Family::Jvm | Family::Python => &code(text, family),
            _ => text,
        };
        // An include's name is a string, which `code` leaves out.
        let lines = if family == Family::C { text } else { code }.lines();
        let wanted = lines.flat_map(|line| wanted_by(line.trim(), family)).map(Into::into);
        let calls_main = |(at, _)| {
            !code[..at].ends_with(is_in_word) && code[at + 4..].trim_start().starts_with('(')
        };
        let has_main = code.match_indices("main").any(calls_main)
            || (family == Family::Python && text.contains("__main__"));
        let (declared, defined) =
            if family == Family::C { functions(code) } else { Default::default() };
        let (name, language) = (name.into(), language.map(Into::into));
        Self { name, language, family, has_main, wanted: wanted.collect(), declared, defined }
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

/// The stems of the files that a line asks for.
fn wanted_by(line: &str, family: Family) -> Vec<&str> {
    let quoted = || line.split(['"', '\'']).skip(1).step_by(2);
    let after =
        |keyword| words(line).skip_while(move |it| !it.eq_ignore_ascii_case(keyword)).skip(1);
    match family {
        Family::C if line.starts_with('#') && line.contains("include") => {
            quoted().take(1).map(|file| stem(file.trim_start_matches("./"))).collect()
        }
        Family::C | Family::Go => Vec::new(),
        // The classes of one folder see each other without an import.
        Family::Jvm => words(line).filter(|word| word.starts_with(char::is_uppercase)).collect(),
        Family::Pascal => after("uses").collect(),
        Family::Python => line.split([';', ':']).flat_map(python_modules).collect(),
        Family::Rust => after("mod").take(1).collect(),
        Family::Other => quoted().filter_map(|file| file.strip_prefix("./")).map(stem).collect(),
    }
}

fn python_modules(statement: &str) -> Vec<&str> {
    let modules = match statement.trim().split_once(char::is_whitespace) {
        Some(("import", modules)) => modules,
        Some(("from", rest)) => rest.split_once(" import").map_or("", |(module, _)| module),
        _ => "",
    };
    modules.split(',').filter_map(|module| words(module).next()).collect()
}

/// The text without its comments and strings.
fn code(text: &str, family: Family) -> String {
    let spans: &[(&str, &str)] = match family {
        Family::Python => &[("#", "\n"), ("\"\"\"", "\"\"\""), ("'''", "'''")],
        _ => &[("//", "\n"), ("/*", "*/")],
    };
    let (mut code, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let separates_digits = first == '\'' && code.ends_with(|c: char| c.is_ascii_digit());
        let mut spans = spans.iter().chain(&[("\"", "\""), ("'", "'")]);
        let Some((open, close)) =
            spans.find(|(open, _)| rest.starts_with(open) && !separates_digits)
        else {
            code.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        rest = &rest[open.len()..];
        let mut escaped = false;
        let end = rest.char_indices().find(|&(at, c)| {
            let ends = !escaped && (rest[at..].starts_with(close) || c == '\n' && close.len() == 1);
            escaped = !escaped && c == '\\' && open == close;
            ends
        });
        rest = &rest[end.map_or(rest.len(), |(at, _)| at)..];
        rest = rest.strip_prefix(close).filter(|_| *close != "\n").unwrap_or(rest);
        code.push(' ');
    }
    code
}

/// The functions that C code declares, and those that it defines, outside all braces.
fn functions(code: &str) -> (BTreeSet<String>, BTreeSet<String>) {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with('#'));
    let code = lines.collect::<Vec<_>>().join(" ");
    let (mut declared, mut defined, mut depth) = (BTreeSet::new(), BTreeSet::new(), 0_usize);
    for piece in code.split_inclusive(['{', '}', ';']) {
        let head = piece.split_once('(').map(|(head, _)| head);
        let head = head.filter(|head| depth == 0 && words(head).all(|word| word != "static"));
        let name = head.and_then(|head| words(head).next_back()).map(str::to_owned);
        match piece.chars().next_back() {
            Some('{') => {
                defined.extend(name);
                depth += 1;
            }
            Some('}') => depth = depth.saturating_sub(1),
            _ => declared.extend(name),
        }
    }
    (declared, defined)
}
