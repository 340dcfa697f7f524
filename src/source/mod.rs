//! Reads source text: its language, which files make up a program, and where it starts.
//!
//! `lexer` splits a text into tokens, and `preprocess` drops those that the compiler would not see.
//! `outline` sums up one file from the rest, `lookup` finds the files that its names mean, and
//! `program` puts outlines together. Each caller decides only which files it offers to a program.

mod comparable;
mod file_calls;
mod imports;
mod kind;
mod language;
mod lexer;
mod lookup;
mod neighbours;
mod opened;
mod outline;
mod prelude;
mod preprocess;
mod program;
mod typed;
mod wanted;
mod written_for;

pub use comparable::{Symbol, comparable};
pub use kind::{FileKind, start_of};
pub use language::{
    Dialect, SourceLanguage, extension_of, is_header, language_of, language_of_files,
    language_of_text, language_preferring,
};
pub use lexer::{Lexer, Token};
pub use neighbours::{MAX_FILES, MAX_SOURCE, project_around, with_neighbours};
pub use opened::{OpenedFiles, is_usable_name};
pub use outline::{Outline, is_javascript_module, needs_main, public_java_type, without_dots};
pub use prelude::{only_includes, starts_by_including};
pub use program::{OfferedFiles, Parts};
pub use typed::likely_extension;
pub use written_for::{TestlibRole, is_for_spidermonkey, is_testlib_checker, is_unmarked_python_2};
