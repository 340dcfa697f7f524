//! Uploaded files become a program in one of the contest's languages.

use std::collections::BTreeSet;
use std::path::Path;

use super::denial::Denial;
use super::denial::DenialKind::{Invalid, TooLarge};

use crate::files::text;
use crate::model::{
    ANSWERS, ByteSize, ContestProblem, ContestSetup, Digest, StoredFile, SubmissionRules, Syntax,
    WholePrograms, any_of, clip, likeness, printable,
};
use crate::source::{
    FileKind, Outline, SourceLanguage, extension_of, is_header, language_preferring,
    public_java_type,
};

pub const MOST_FILES: usize = 200;
const LONGEST_PATH: usize = 200;

type File = (String, Vec<u8>);

#[derive(Default)]
pub struct Upload {
    /// A key under `[languages]`. Without one, the names of the files decide.
    pub language: Option<String>,
    /// The main file or class, where there are several.
    pub entry_point: Option<String>,
    /// A pasted text has an empty name.
    pub files: Vec<File>,
}

pub struct Program {
    pub language: String,
    /// The main one first.
    pub files: Vec<(StoredFile, Vec<u8>)>,
    pub likeness: Option<Digest>,
}

impl Upload {
    pub fn into_program(
        mut self,
        setup: &ContestSetup,
        problem: &ContestProblem,
    ) -> Result<Program, Denial> {
        self.check_files(setup.rules.source_limit)?;
        let (rules, chosen) = (&problem.submission_rules, self.language.take());
        let is_answers = rules.takes_answers && chosen.as_deref() == Some(ANSWERS);
        let chosen = chosen.filter(|key| key != ANSWERS);
        if let Some(key) = chosen.as_ref().filter(|key| !setup.offered_languages.contains(key)) {
            return Err(not_offered(setup, &quoted(key)));
        }
        if let [(name, bytes)] = &mut self.files[..] {
            *name = name_for_lone_file(setup, chosen.as_deref(), name, bytes);
        }
        self.make_names_plain()?;
        let language_of = |(name, bytes): &File| {
            language_preferring(&setup.languages, chosen.as_deref(), name.as_ref(), bytes)
        };
        let is_code = |file: &File| language_of(file).is_some() || is_header(file.0.as_ref());
        if rules.takes_answers && chosen.is_none() && !self.files.iter().all(is_code) {
            if is_answers || !self.files.iter().any(is_code) {
                self.files.retain(|file| !is_code(file));
                return Ok(self.program(ANSWERS, None));
            } else if !self.files.iter().any(|(name, _)| self.is_entry_point(name)) {
                let what = "there are both answers and a program";
                return Err(Invalid.because(what, "send one of the two, or choose a language"));
            }
        }
        let is_grader = |(name, _): &File| rules.supplies(name.rsplit('/').next().unwrap_or(name));
        if self.files.iter().any(|file| language_of(file).is_some() && !is_grader(file)) {
            self.files.retain(|file| !is_grader(file));
        }
        let sources = self.files.iter().enumerate();
        let mut sources =
            Vec::from_iter(sources.filter_map(|(at, it)| Some((at, language_of(it)?))));
        sources.retain(|(_, language)| chosen.as_ref().is_none_or(|key| key == language.key));
        let (main, language) = self.main_among(setup, rules, sources)?;
        if !setup.offered_languages.iter().any(|key| key == language.key) {
            return Err(not_offered(setup, language.settings.name_or(language.key)));
        }
        self.files[..=main].rotate_right(1);
        Ok(self.program(language.key, Some(language.syntax)))
    }

    fn make_names_plain(&mut self) -> Result<(), Denial> {
        self.entry_point = self.entry_point.as_deref().map(plain_path);
        let mut taken = BTreeSet::new();
        for (name, _) in &mut self.files {
            let plain = plain_path(name);
            if plain.len() > LONGEST_PATH || !taken.insert(plain.clone()) {
                let what = format!("{} cannot be the name of a file", quoted(name));
                return Err(Invalid.because(what, "use a few letters, digits, `_`, `-` and `.`"));
            }
            *name = plain;
        }
        Ok(())
    }

    fn is_entry_point(&self, name: &str) -> bool {
        let class = Path::new(name).with_extension("").to_string_lossy().replace('/', ".");
        self.entry_point.as_ref().is_some_and(|entry| entry == name || *entry == class)
    }

    fn check_files(&self, limit: ByteSize) -> Result<(), Denial> {
        let size: usize = self.files.iter().map(|(_, bytes)| bytes.len()).sum();
        if size as u64 > limit.bytes() {
            let what = format!("the submission is past the limit of {limit}");
            return Err(TooLarge.because(what, "send the source alone, with no data in it"));
        }
        if self.files.iter().all(|(_, bytes)| text::decode(bytes).trim().is_empty()) {
            return Err(
                Invalid.because("the submission is empty", "paste a source, or choose a file")
            );
        }
        let is_built = |bytes: &[u8]| {
            use FileKind::{Elf, JavaClass, MachO, WindowsExecutable};
            // A source may start with `MZ` too.
            bytes.contains(&0)
                && matches!(FileKind::of(bytes), Elf | MachO | WindowsExecutable | JavaClass)
        };
        match self.files.iter().find(|(_, bytes)| is_built(bytes)) {
            Some((name, _)) => {
                Err(Invalid
                    .because(format!("{} is compiled already", quoted(name)), "send its source"))
            }
            None => Ok(()),
        }
    }

    /// `sources` are places among the files.
    fn main_among<'a>(
        &self,
        setup: &ContestSetup,
        rules: &SubmissionRules,
        mut sources: Vec<(usize, SourceLanguage<'a>)>,
    ) -> Result<(usize, SourceLanguage<'a>), Denial> {
        if sources.is_empty() {
            let help = format!("choose its language, or add its extension: {}", offered(setup));
            return Err(Invalid.because("no file's name tells its language", help));
        }
        if let Some(named) = sources.iter().find(|(at, _)| self.is_entry_point(&self.files[*at].0))
        {
            return Ok(*named);
        }
        if sources.len() > 1 {
            sources.retain(|&(at, language)| {
                let (name, bytes) = &self.files[at];
                let outline = Outline::new(name, Some(language.into()), &text::decode(bytes));
                match rules.grader_for(language.settings).is_some_and(|it| it.main.is_some()) {
                    // A source with a `main` is then there to try the function.
                    true => {
                        let stem = Path::new(name).file_stem().unwrap_or_default();
                        rules.imports(&stem.to_string_lossy())
                            || (outline.lacks_main()
                                && rules.whole_programs != WholePrograms::Allowed)
                    }
                    false => outline.has_main,
                }
            });
        }
        match sources[..] {
            [only] => Ok(only),
            _ => Err(Invalid.because(
                "it is not clear which of the files is your solution",
                "send it with `judge submit MAIN-FILE`, or leave the others out",
            )),
        }
    }

    fn program(self, language: &str, syntax: Option<Syntax>) -> Program {
        let texts = Vec::from_iter(self.files.iter().map(|(_, bytes)| text::decode(bytes)));
        let extension = extension_of(self.files[0].0.as_ref());
        let stored = |(path, bytes): File| {
            let is_source = extension_of(path.as_ref()) == extension || is_header(path.as_ref());
            let (digest, syntax) = (Digest::of_bytes(&bytes), syntax.filter(|_| is_source));
            (StoredFile { path, digest, syntax }, bytes)
        };
        Program {
            language: language.into(),
            likeness: likeness(&texts.concat()),
            files: self.files.into_iter().map(stored).collect(),
        }
    }
}

/// Its own, unless it has none, or that belongs to another language than the chosen one.
fn name_for_lone_file(
    setup: &ContestSetup,
    chosen: Option<&str>,
    name: &str,
    bytes: &[u8],
) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let own = extension_of(name.as_ref());
    let chosen = chosen.and_then(|key| setup.languages.get(key));
    let other =
        chosen.filter(|it| !it.extensions.contains(&own)).and_then(|it| it.extensions.first());
    if other.is_none() && !name.is_empty() {
        return name.into();
    }
    let (extension, text) = (other.map_or("txt", String::as_str), text::decode(bytes));
    let class = (extension == "java").then(|| public_java_type(&text).unwrap_or("Main"));
    format!("{}.{extension}", class.unwrap_or("solution"))
}

/// So that no compiler can take it for an option, and no archive for a way out.
fn plain_path(path: &str) -> String {
    let plain = |(at, letter): (usize, char)| {
        let is_plain = letter.is_alphanumeric() || (at > 0 && "-+.() ".contains(letter));
        if is_plain { letter } else { '_' }
    };
    let parts = path.split('/').map(|part| String::from_iter(part.char_indices().map(plain)));
    Vec::from_iter(parts).join("/")
}

fn quoted(text: &str) -> String {
    format!("`{}`", clip(&printable(text.as_bytes()), 60))
}

fn offered(setup: &ContestSetup) -> String {
    any_of(setup.offered_languages.iter().map(|key| setup.language_name(key)))
}

fn not_offered(setup: &ContestSetup, language: &str) -> Denial {
    let what = format!("{language} is not one of this contest's languages");
    Invalid.because(what, format!("write it in {}", offered(setup)))
}
