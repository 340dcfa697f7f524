//! Holds the modules to the order that docs/design.md gives.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The first column of the table of modules.
fn documented_order(root: &Path) -> Vec<String> {
    let page = fs::read_to_string(root.join("docs/design.md")).unwrap();
    let table = page.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    table
        .lines()
        .filter_map(|row| Some(row.strip_prefix("| `")?.split('`').next()?.to_owned()))
        .collect()
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let order = documented_order(root);
    let row = |name: &str| order.iter().position(|module| module == name).unwrap();
    let mut faults = Vec::new();
    for (at, module) in order.iter().enumerate() {
        let reach =
            if (row("sandbox")..=row("report")).contains(&at) { row("sandbox") } else { at };
        for file in WalkDir::new(root.join("src").join(module)).into_iter().map(Result::unwrap) {
            let text = fs::read_to_string(file.path()).unwrap_or_default();
            let forbidden = order[reach..]
                .iter()
                .filter(|other| *other != module && text.contains(&format!("crate::{other}")));
            faults.extend(
                forbidden.map(|other| format!("{} imports {other}", file.path().display())),
            );
        }
    }
    assert_eq!(faults, [""; 0]);
}
