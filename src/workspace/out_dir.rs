//! `--out`: bringing a folder up to date, and touching nothing that rolec did not write.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::ledger::{OutputLedger, OutputRecord};
use super::writer::LockedFolder;
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::OUTPUT_BYTES;
use crate::base::parallel;
use crate::base::text::{quoted, quoted_list, sha256};
use crate::host::preset::DEFAULT_PARENT;
use crate::output::diff::Context;
use crate::output::files::{Output, Owner};

pub struct Plan<'a> {
    pub folder: &'a Path,
    pub outputs: Vec<Output<'a>>,
    pub context: Context,
    /// Whether this run would have written a file with this owner, if its role still compiled.
    /// It is also told whether the owner's siblings now come from another folder.
    pub is_in_scope: &'a (dyn Fn(&Owner, bool) -> bool + Sync),
}

/// What was done, or what would be.
#[derive(Debug, Default)]
pub struct Changes {
    pub written: Vec<String>,
    pub unchanged: usize,
    pub pruned: Vec<String>,
    /// Files that would be replaced, but are not as rolec wrote them.
    pub foreign: Vec<String>,
    /// Files that would be pruned, but were edited.
    pub left: Vec<String>,
    pub is_ledger_stale: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Current,
    Outdated,
    Foreign,
}

impl Plan<'_> {
    pub fn check(&self) -> Result<Changes, Failure> {
        Ok(self.survey(OutputLedger::read(self.folder)?.as_ref(), None)?.0)
    }

    /// Everything is staged before anything is replaced, so a full disk changes nothing.
    pub fn write(&self) -> Result<Changes, Failure> {
        let folder = LockedFolder::lock(self.folder)?;
        let old = OutputLedger::read(self.folder)?;
        let stage = folder.scratch_folder()?;
        let (changes, hashes) = self.survey(old.as_ref(), Some(stage.path()))?;
        if !changes.foreign.is_empty() {
            let message = format!(
                "{} holds files that are not as rolec wrote them: {}",
                quoted_path(self.folder),
                quoted_list(&changes.foreign)
            );
            return Err(Failure::with_help(
                message,
                "nothing was written; move or delete them, or choose another `--out`",
            ));
        }
        let mut ledger = OutputLedger::new(
            old.as_ref().map(|old| old.files.clone()).unwrap_or_default(),
            self.context(old.as_ref()),
        );
        let mut has_two_hashes = false;
        for (output, (hash, _)) in self.outputs.iter().zip(&hashes) {
            let mut known = ledger.files.remove(&output.name).map(|record| record.hashes).unwrap_or_default();
            known.retain(|known| known != hash);
            known.push(hash.clone());
            has_two_hashes |= known.len() > 1;
            ledger.files.insert(output.name.clone(), OutputRecord::of(output, known));
        }
        if old.as_ref() != Some(&ledger) {
            ledger.write(&folder)?;
        }
        self.install(stage.path(), &hashes)?;
        changes.pruned.iter().try_for_each(|name| self.prune(name))?;
        if has_two_hashes || !changes.pruned.is_empty() {
            changes.pruned.iter().for_each(|name| _ = ledger.files.remove(name));
            for (output, (hash, _)) in self.outputs.iter().zip(hashes) {
                ledger.files.insert(output.name.clone(), OutputRecord::of(output, vec![hash]));
            }
            ledger.write(&folder)?;
        }
        Ok(changes)
    }

    fn context(&self, old: Option<&OutputLedger>) -> Context {
        let Some(old) = old else { return self.context.clone() };
        let parents = || old.files.values().map(|record| record.owner.parent.as_deref().unwrap_or(DEFAULT_PARENT));
        self.context.over(&old.context, |id| parents().any(|parent| parent == id))
    }

    fn refuse_collisions(&self) -> Result<(), Failure> {
        let mut folded: HashMap<String, &Output<'_>> = HashMap::with_capacity(self.outputs.len());
        for output in &self.outputs {
            if let Some(other) = folded.insert(output.name.to_lowercase(), output) {
                let how = if other.name == output.name { "" } else { ", where case does not count" };
                let (first, second) = (quoted(&other.owner.source), quoted(&output.owner.source));
                let message = format!("{first} and {second} would both be written to {}{how}", quoted(&output.name));
                return Err(Failure::with_help(message, "rename one of the roles"));
            }
        }
        Ok(())
    }

    /// A bundle is written whole, so a run of another kind, or over a part of its roles, would drop the rest.
    fn refuse_dropping_parts(&self, records: &BTreeMap<String, OutputRecord>) -> Result<(), Failure> {
        for (output, record) in self.outputs.iter().filter_map(|output| Some((output, records.get(&output.name)?))) {
            if record.owner.kind != output.owner.kind {
                let message = format!("{} holds what another kind of `--emit` wrote", quoted_path(self.folder));
                return Err(Failure::with_help(message, "choose another `--out`, or delete that folder first"));
            }
            let kept: HashSet<_> = output.parts.iter().collect();
            if let Some(part) =
                record.parts.iter().find(|part| !kept.contains(part) && !(self.is_in_scope)(part, false))
            {
                let (source, parent) = (quoted(&part.source), quoted(part.parent.as_deref().unwrap_or_default()));
                let message = format!("the bundle has {source} under {parent}, which this run does not cover");
                return Err(Failure::with_help(
                    message,
                    "compile all of its roles and parents, or delete the bundle first",
                ));
            }
        }
        Ok(())
    }

    fn survey(
        &self,
        ledger: Option<&OutputLedger>,
        stage: Option<&Path>,
    ) -> Result<(Changes, Vec<(String, State)>), Failure> {
        self.refuse_collisions()?;
        let empty = BTreeMap::new();
        let records = ledger.map_or(&empty, |ledger| &ledger.files);
        self.refuse_dropping_parts(records)?;
        let numbered: Vec<_> = self.outputs.iter().enumerate().collect();
        let hashes = parallel::map(&numbered, |&(index, output)| {
            let bytes = (output.render)()?;
            let state = self.state(&output.name, Some(&bytes), records.get(&output.name))?;
            if let Some(stage) = stage.filter(|_| state == State::Outdated) {
                write_new(&staged(stage, index), &bytes, output.is_executable)
                    .map_err(Failure::to("write", &self.folder.join(&output.name)))?;
            }
            Ok((sha256(&bytes), state))
        });
        let hashes = hashes.into_iter().collect::<Result<Vec<_>, Failure>>()?;
        let mut changes = Changes {
            is_ledger_stale: ledger.is_none_or(|ledger| ledger.context != self.context(Some(ledger))),
            ..Changes::default()
        };
        for (output, (_, state)) in self.outputs.iter().zip(&hashes) {
            match state {
                State::Current => changes.unchanged += 1,
                State::Outdated => changes.written.push(output.name.clone()),
                State::Foreign => changes.foreign.push(output.name.clone()),
            }
        }
        let wanted: HashSet<_> = self.outputs.iter().map(|output| &output.name).collect();
        let replaced =
            |output: &Output<'_>| records.get(&output.name).filter(|old| old.owner.folder() != output.owner.folder());
        let moved: HashSet<_> = self.outputs.iter().filter_map(replaced).map(|old| old.owner.folder()).collect();
        let is_in_scope = |owner: &Owner| (self.is_in_scope)(owner, moved.contains(owner.folder()));
        let mut unwanted = Vec::new();
        let mut edited = HashSet::new();
        for (name, record) in
            records.iter().filter(|(name, record)| !wanted.contains(name) && is_in_scope(&record.owner))
        {
            if self.state(name, None, Some(record))? == State::Foreign {
                changes.left.push(name.clone());
                edited.insert(&record.owner);
            }
            unwanted.push((name, &record.owner));
        }
        // An edited preset keeps the files beside it, its mask above all.
        unwanted.retain(|(_, owner)| !edited.contains(owner));
        changes.pruned = unwanted.into_iter().map(|(name, _)| name.clone()).collect();
        Ok((changes, hashes))
    }

    fn state(&self, name: &str, wanted: Option<&[u8]>, record: Option<&OutputRecord>) -> Result<State, Failure> {
        let path = self.folder.join(name);
        // Through a link, a write or a removal would land outside the folder.
        let mut between = path.ancestors().skip(1).take(name.matches('/').count());
        let is_behind_link = between.any(Path::is_symlink);
        let found = match path.symlink_metadata() {
            _ if is_behind_link => return Ok(State::Foreign),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(State::Outdated),
            Err(error) => return Err(Failure::to("write", &path)(error)),
            Ok(found) if !found.is_file() || found.len() > OUTPUT_BYTES => return Ok(State::Foreign),
            Ok(_) => fs::read(&path).map_err(Failure::to("read", &path))?,
        };
        Ok(match record {
            _ if Some(&found[..]) == wanted => State::Current,
            Some(record) if record.hashes.contains(&sha256(&found)) => State::Outdated,
            _ => State::Foreign,
        })
    }

    fn install(&self, stage: &Path, states: &[(String, State)]) -> Result<(), Failure> {
        let outdated =
            self.outputs.iter().zip(states).enumerate().filter(|(_, (_, (_, state)))| *state == State::Outdated);
        for (index, (output, _)) in outdated {
            let path = self.folder.join(&output.name);
            let make_folder = path.parent().filter(|_| output.name.contains('/')).map_or(Ok(()), fs::create_dir_all);
            make_folder.and_then(|()| fs::rename(staged(stage, index), &path)).map_err(Failure::to("write", &path))?;
        }
        Ok(())
    }

    fn prune(&self, name: &str) -> Result<(), Failure> {
        let path = self.folder.join(name);
        if path.exists() {
            fs::remove_file(&path).map_err(Failure::to("remove", &path))?;
        }
        // This fails, as it should, on a folder that holds anything else.
        let _ = path.ancestors().skip(1).take(name.matches('/').count()).try_for_each(fs::remove_dir);
        Ok(())
    }
}

fn staged(stage: &Path, index: usize) -> PathBuf {
    stage.join(index.to_string())
}

fn write_new(path: &Path, bytes: &[u8], is_executable: bool) -> std::io::Result<()> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable { 0o777 } else { 0o666 });
    #[cfg(not(unix))]
    let _ = is_executable;
    std::io::Write::write_all(&mut options.write(true).create_new(true).open(path)?, bytes)
}
