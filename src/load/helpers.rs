//! Turns a problem's source files into programs that can fill its roles.

use std::path::{Path, PathBuf};

use super::Catalog;
use crate::external::{Allowance, Helper};
use crate::files::path::shown;
use crate::toolchain::Target;

impl Catalog {
    /// The program at `path`, or at `staged` where that is an amended copy of it.
    pub(super) fn helper(
        &self,
        role: &str,
        path: &Path,
        staged: &Path,
        allowance: Allowance,
    ) -> Helper {
        self.sandbox.hide(path);
        let mut target = Target::with_neighbours(path.to_owned());
        if let Target::Bundle { path: built, include } = &mut target {
            *built = staged.to_owned();
            // Luogu supplies testlib.h itself, so its zips lack it.
            let testlib = PathBuf::from("testlib.h");
            let spare = self.config.project_folder().join(&testlib);
            if path.is_file() && spare.is_file() && include.iter().all(|(name, _)| *name != testlib)
            {
                include.push((testlib, spare));
            }
        }
        let title = format!("the {role} {}", shown(path.file_name().map_or(path, Path::new)));
        Helper::new(title, target, allowance, &self.toolchain, &self.sandbox)
    }
}
