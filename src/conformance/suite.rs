//! Every case, from the binary or from a folder.

use std::collections::BTreeMap;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::case::Case;
use super::library::Library;
use super::tree::{self, Tree};
use crate::base::failure::{Failure, quoted_path};
use crate::base::text::hex;

pub struct Suite {
    /// Sorted by name.
    pub cases: Vec<Case>,
}

impl Suite {
    pub fn embedded() -> Result<Self, Failure> {
        Self::load(tree::cases(), &Library::embedded()?)
    }

    /// The cases below `folder`. A folder `fixtures` beside it adds to the embedded fixtures.
    pub fn read(folder: &Path) -> Result<Self, Failure> {
        let mut library = Library::embedded()?;
        let fixtures = folder.join("..").join("fixtures");
        if fixtures.is_dir() {
            library.add_fixtures(tree::read(&fixtures)?)?;
        }
        let suite = Self::load(tree::read(folder)?, &library)?;
        if suite.cases.is_empty() {
            return Err(Failure::with_help(
                format!("there are no cases in {}", quoted_path(folder)),
                "give the folder that holds `<dialect>/<topic>/<name>/case.toml`",
            ));
        }
        Ok(suite)
    }

    fn load(files: Tree, library: &Library) -> Result<Self, Failure> {
        let mut folders = BTreeMap::<String, Tree>::new();
        for (path, bytes) in files {
            if let [dialect, topic, name, file] = *path.splitn(4, '/').collect::<Vec<_>>()
                && !dialect.starts_with('.')
            {
                folders.entry(format!("{dialect}/{topic}/{name}")).or_default().insert(file.to_owned(), bytes);
            }
        }
        let cases = folders.into_iter().map(|(name, files)| Case::load(&name, files, library));
        Ok(Self { cases: cases.collect::<Result<_, _>>()? })
    }

    pub fn case(&self, name: &str) -> Option<&Case> {
        self.cases.iter().find(|case| case.name == name)
    }

    /// Changes with any case's name, level, request or files, and not with where the suite was read from.
    pub fn digest(&self) -> String {
        let mut digest = Sha256::new();
        let mut add = |part: &[u8]| {
            digest.update((part.len() as u64).to_le_bytes());
            digest.update(part);
        };
        for case in &self.cases {
            add(format!("{} {} {} {}", case.name, case.level, case.files.len(), case.request(0, "")).as_bytes());
            for (path, bytes) in &case.files {
                add(path.as_bytes());
                add(bytes);
            }
        }
        format!("sha256:{}", hex(&digest.finalize()))
    }
}
