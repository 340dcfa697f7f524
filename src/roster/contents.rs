//! Looks inside a file, to tell what kind it is.

use std::path::Path;

use super::snapshot::{self, MAX_FILE};
use crate::model::ByteSize;
use crate::source::{Dialect, FileKind, extension_of, is_header};

pub const MAX_HAND_IN_SOURCE: ByteSize = ByteSize::mib(8);
/// Enough to tell a file's kind by.
const START: ByteSize = ByteSize::new(8);

/// Languages that a teacher may add, by extension.
const OTHER_LANGUAGES: &[(&str, &str)] = &[
    ("adb", "Ada"),
    ("clj", "Clojure"),
    ("cr", "Crystal"),
    ("cs", "C#"),
    ("dart", "Dart"),
    ("erl", "Erlang"),
    ("ex", "Elixir"),
    ("exs", "Elixir"),
    ("f90", "Fortran"),
    ("fs", "F#"),
    ("groovy", "Groovy"),
    ("hs", "Haskell"),
    ("ipynb", "Jupyter"),
    ("jl", "Julia"),
    ("kt", "Kotlin"),
    ("kts", "Kotlin"),
    ("lisp", "Lisp"),
    ("lua", "Lua"),
    ("ml", "OCaml"),
    ("nim", "Nim"),
    ("php", "PHP"),
    ("pl", "Perl or Prolog"),
    ("r", "R"),
    ("rb", "Ruby"),
    ("rkt", "Racket"),
    ("scala", "Scala"),
    ("scm", "Scheme"),
    ("swift", "Swift"),
    ("ts", "TypeScript"),
    ("vb", "Visual Basic"),
    ("zig", "Zig"),
];

#[derive(Clone, Debug)]
pub enum Category {
    Source(Dialect),
    Executable,
    Header,
    /// A contestant's archive, whose files are listed too.
    Archive,
    /// It is or holds a program, which we cannot read for this reason.
    Unread(String),
    /// It may be a document, a program's data, or a program of a kind that we do not know.
    Unknown(String),
    Link,
    Empty,
    /// `--assign` says to ignore it.
    Dismissed,
    /// Left by an operating system or an editor.
    Clutter,
    EmptyFolder,
}

pub fn category(
    location: &Path,
    name: &str,
    size: u64,
    language_of: impl Fn(&Path) -> Option<Dialect>,
) -> Category {
    // Some languages are told apart by the file's start; that of a `.txt` is not looked at.
    let named =
        if without_txt(name) == name { location.into() } else { location.join(without_txt(name)) };
    let extension = extension_of(&named);
    let start = snapshot::read(location, START);
    let (category, limit) = if let Some(language) = language_of(&named) {
        if start.as_deref().is_ok_and(is_in_another_format) {
            return Category::Unread("it is named as a source, but is not plain text".into());
        }
        (Category::Source(language), MAX_HAND_IN_SOURCE)
    } else if is_header(&named) {
        (Category::Header, MAX_HAND_IN_SOURCE)
    } else if size == 0 {
        return Category::Empty;
    } else if extension == "o" || extension == "so" {
        return Category::Unknown("a part of a build, not a whole program".into());
    } else {
        // What cannot be read may be a program, and then must not pass for a missing one.
        match start.map(|start| why_not_executable(FileKind::of(&start))) {
            Ok(Some(reason)) => {
                return match OTHER_LANGUAGES.iter().find(|(known, _)| extension == *known) {
                    Some((_, language)) => Category::Unread(format!(
                        "{language} is not configured; add the language to judge.toml"
                    )),
                    None => Category::Unknown(reason.into()),
                };
            }
            Ok(None) | Err(_) => (Category::Executable, MAX_FILE),
        }
    };
    if size > limit.bytes() {
        return Category::Unread(format!(
            "it is {}, past the limit of {limit}",
            ByteSize::new(size)
        ));
    }
    category
}

/// A word processor's file or an archive, which only has a source's extension.
fn is_in_another_format(start: &[u8]) -> bool {
    let documents: [&[u8]; 3] = [b"{\\rtf", b"%PDF-", b"\xd0\xcf\x11\xe0"];
    documents.iter().any(|mark| start.starts_with(mark))
        || matches!(FileKind::of(start), FileKind::Zip | FileKind::OtherArchive | FileKind::Elf)
}

fn why_not_executable(kind: FileKind) -> Option<&'static str> {
    Some(match kind {
        FileKind::Elf | FileKind::Script | FileKind::ScriptWithBom => return None,
        FileKind::MachO if cfg!(target_os = "macos") => return None,
        FileKind::MachO => "a macOS program, which cannot run here; its source would do",
        FileKind::WindowsExecutable => {
            "a Windows program, which cannot run here; its source would do"
        }
        _ => "neither a source file in a known language nor an executable",
    })
}

/// Notepad saves `queens.cpp` as `queens.cpp.txt`.
pub fn without_txt(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((rest, last)) if last.eq_ignore_ascii_case("txt") && rest.contains('.') => rest,
        _ => name,
    }
}

/// Whether a file of this name could hold anything.
pub fn has_vague_name(name: &str) -> bool {
    matches!(&*extension_of(name.as_ref()), "" | "txt")
}
