//! Finds a problem's name or alias in a path.

use std::path::Path;

use super::Detected;
use crate::model::{Problem, printable};

/// A shorter name is too easily part of another word to allow for variations.
const DISTINCT_LENGTH: usize = 5;

/// The one problem whose name or alias is a word of `path`, nearest the file name first.
pub fn named_in<'a>(problems: &'a [Problem], path: &Path) -> Option<Detected<'a>> {
    // The compiler chose `a.out`, so it says nothing about a problem A.
    let chosen_by_user = !path.ends_with("a.out") && !path.ends_with("a.exe");
    let stem = path.file_stem().filter(|_| chosen_by_user);
    let folders = path.parent().into_iter().flat_map(|folder| folder.iter().rev());
    let mut found = stem.into_iter().chain(folders).map(|part| {
        let part = words(&part.to_string_lossy());
        problems.iter().filter_map(|problem| mention(problem, &part)).collect::<Vec<_>>()
    });
    let mut mentions = found.find(|mentions| !mentions.is_empty())?;
    // `two-sum` names that problem, though it holds the name `sum` as well.
    let all: Vec<Vec<String>> = mentions.iter().map(|(_, name)| words(name)).collect();
    mentions.retain(|(_, name)| {
        let own = words(name);
        !all.iter().any(|other| other.len() > own.len() && holds(other, &own))
    });
    let [(problem, name)] = mentions[..] else { return None };
    Some(Detected { problem, because: format!("its path says `{}`", printable(name.as_bytes())) })
}

/// The problem that `paths` name, unless they name several.
pub fn named_in_any<'a>(problems: &'a [Problem], paths: &[&Path]) -> Option<Detected<'a>> {
    let mut named = paths.iter().filter_map(|path| named_in(problems, path));
    let first = named.next()?;
    named.all(|other| std::ptr::eq(other.problem, first.problem)).then_some(first)
}

fn mention<'a>(problem: &'a Problem, part: &[String]) -> Option<(&'a Problem, &'a str)> {
    let mut names = std::iter::once(&problem.name).chain(&problem.aliases);
    names.find(|name| holds(part, &words(name))).map(|name| (problem, name.as_str()))
}

fn holds(part: &[String], name: &[String]) -> bool {
    let spells = |run: &[String]| run.iter().zip(name).all(|(word, own)| stands_for(word, own));
    !name.is_empty() && part.windows(name.len()).any(spells)
}

/// Allows for a plural and for one letter in front, as in `knights` and `nqueen`.
fn stands_for(word: &str, name: &str) -> bool {
    if name.len() < DISTINCT_LENGTH || name.starts_with(|first: char| first.is_ascii_digit()) {
        return word == name;
    }
    let (word, name) = (word.trim_end_matches('s'), name.trim_end_matches('s'));
    word.strip_suffix(name).is_some_and(|front| front.len() <= 1)
}

/// In lower case, split at punctuation, at capitals, and between letters, digits and other scripts.
fn words(text: &str) -> Vec<String> {
    let kind = |character: char| (character.is_ascii_digit(), character.is_ascii());
    let mut words: Vec<String> = Vec::new();
    let mut previous: Option<char> = None;
    for character in text.chars() {
        let joins = previous.is_some_and(|previous| {
            kind(previous) == kind(character)
                && !(previous.is_lowercase() && character.is_uppercase())
        });
        previous = character.is_alphanumeric().then_some(character);
        match words.last_mut() {
            _ if previous.is_none() => {}
            Some(word) if joins => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(path: &str) -> Option<String> {
        let mut problems = crate::builtin::problems();
        let own = |name: &str| Problem { name: name.into(), ..Problem::default() };
        problems.extend(["a", "c", "sum", "two-sum"].map(own));
        named_in(&problems, Path::new(path)).map(|found| found.problem.name.clone())
    }

    #[test]
    fn names_are_found_as_people_spell_them() {
        for path in [
            "queens.cpp",
            "NQueens.java",
            "8queen.py",
            "luoguP1219",
            "八皇后p1219.c",
            "Checker/main.c",
        ] {
            assert_eq!(named(path).as_deref(), Some("queens"), "{path}");
        }
        assert_eq!(named("bob_KNIGHTS-2.py").as_deref(), Some("knight"));
        assert_eq!(named("TwoSum.java").as_deref(), Some("two-sum"));
    }

    #[test]
    fn the_name_nearest_the_file_wins() {
        assert_eq!(named("queens/horse/a.out").as_deref(), Some("knight"));
    }

    #[test]
    fn part_of_a_word_an_extension_or_two_names_say_nothing() {
        for path in ["weeknight.c", "spellchecker", "p12190.c", "./a.out", "knight/queens_knight.c"]
        {
            assert_eq!(named(path), None, "{path}");
        }
    }
}
