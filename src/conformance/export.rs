//! The cases as plain files, for a host's own test framework.

use std::path::Path;
use std::{fs, io};

use super::case::{CASE_FILE, Case, EXPECTED_FILE, REQUEST_FILE};
use super::scratch::lay_role_files;
use crate::base::failure::{Failure, quoted_path};

/// Writes into a folder that is new or empty, so that nothing is replaced and no stale case stays.
pub fn export(cases: &[&Case], folder: &Path) -> Result<(), Failure> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Failure::with_help(
            format!("{} is not empty", quoted_path(folder)),
            "export to a new folder, or remove this one first",
        ));
    }
    cases.iter().try_for_each(|case| write(case, &folder.join(&case.name))).map_err(Failure::to("export to", folder))
}

fn write(case: &Case, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    lay_role_files(case, folder)?;
    for (name, bytes) in [CASE_FILE, EXPECTED_FILE].into_iter().filter_map(|name| case.files.get_key_value(name)) {
        fs::write(folder.join(name), bytes)?;
    }
    fs::write(folder.join(REQUEST_FILE), format!("{:#}\n", case.request(1, "")))
}
