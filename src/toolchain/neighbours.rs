//! Finds the files beside a source that it includes or imports.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::machine::head;
use super::sources::{HEADERS, MAX_FILES, MAX_SOURCE, extension_of, is_inside};
use crate::files::text;

/// The headers and Python modules in the source's folder that it uses, directly or not.
pub fn of(source: &Path) -> Vec<(PathBuf, PathBuf)> {
    let folder = source.parent().unwrap_or(Path::new(""));
    let own_name = Path::new(source.file_name().unwrap_or_default());
    let mut found = BTreeSet::new();
    let mut unread = vec![own_name.to_owned()];
    while let Some(name) = unread.pop().filter(|_| found.len() < MAX_FILES) {
        let bytes = head(&folder.join(&name), MAX_SOURCE.bytes()).unwrap_or_default();
        for used in text::decode(&bytes).lines().flat_map(|line| used_by(line, &name)) {
            let is_there = is_inside(&used) && used != own_name && folder.join(&used).is_file();
            if is_there && found.insert(used.clone()) {
                unread.push(used);
            }
        }
    }
    found.into_iter().map(|name| (name.clone(), folder.join(name))).collect()
}

/// The files that this line of `user` could be asking for.
fn used_by(line: &str, user: &Path) -> Vec<PathBuf> {
    let line = line.trim();
    if extension_of(user) == "py" {
        let modules = match line.split_once(' ') {
            Some(("import", modules)) => modules,
            Some(("from", rest)) => rest.split(" import").next().unwrap_or_default(),
            _ => return Vec::new(),
        };
        let names = modules.split(',').filter_map(|module| module.split_whitespace().next());
        return names.map(|name| format!("{}.py", name.replace('.', "/")).into()).collect();
    }
    let directive = line.strip_prefix('#').and_then(|it| it.trim_start().strip_prefix("include"));
    let header = directive.and_then(|it| it.split(['"', '<', '>']).nth(1));
    let header = header.map(|header| Path::new(header.trim_start_matches("./")));
    let header = header.filter(|header| HEADERS.contains(&extension_of(header).as_str()));
    header.into_iter().flat_map(|header| [user.with_file_name(header), header.into()]).collect()
}
