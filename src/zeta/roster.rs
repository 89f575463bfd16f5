//! Which file is the role of each id: overrides, stubs, duplicates and broken files.

use std::collections::{BTreeMap, HashMap};

use super::role::{Content, Kind};
use crate::base::diagnostic::codes;
use crate::base::text::{nearest, quoted, quoted_list};
use crate::compile::judged::Status;
use crate::compile::load::Loaded;
use crate::compile::root::{Root, is_shipped};

type File = Loaded<Content>;

/// The files of one layer that name an id, as indices.
#[derive(Default)]
struct Claims {
    roles: Vec<usize>,
    stubs: Vec<usize>,
    /// Refused or unread files that say this id.
    broken: Vec<usize>,
    /// Those of `broken` that no host reads, and that say `disabled`.
    unread_stubs: Vec<usize>,
    /// Those that only have its file name.
    namesakes: Vec<usize>,
}

struct Roster<'a> {
    files: &'a mut [File],
    /// The file that has decided each id so far.
    holders: HashMap<String, usize>,
    idle_stubs: Vec<usize>,
}

/// Sets each file's name and status.
pub fn settle(roots: &[Root], files: &mut [File]) {
    let mut layers: BTreeMap<usize, BTreeMap<String, Claims>> = BTreeMap::new();
    for (index, file) in files.iter_mut().enumerate() {
        let layer = roots.get(file.judged.place.0).map_or(0, |root| root.layer);
        refuse_slipped_id(file, |id| layers.range(..layer).any(|(_, claims)| claims.contains_key(id)));
        claim(index, file, layers.entry(layer).or_default());
    }
    let mut roster = Roster { files, holders: HashMap::new(), idle_stubs: Vec::new() };
    for (id, claims) in layers.into_values().flatten() {
        roster.decide(id, &claims);
    }
    roster.report_idle_stubs();
    for file in files.iter_mut().filter(|file| !file.is_foreign) {
        file.judged.diagnostics.extend(file.content.skip.as_ref().map(super::skipped::Skip::warning));
    }
}

/// `worker.md` with `id: wroker` was meant to override `worker`, which would run as it was.
fn refuse_slipped_id(file: &mut File, is_lower: impl Fn(&str) -> bool) {
    let Content { kind: kind @ (Kind::Role | Kind::Stub), id: Some(id), named: Some(named), .. } = &mut file.content
    else {
        return;
    };
    if id.value != *named && is_lower(named) && nearest(&id.value, [named.as_str()]).is_some() {
        let message = format!("the id is {}, so this file does not override {}", quoted(&id.value), quoted(named));
        let error = codes::SKIPPED_OVERRIDE.at(id.span.clone(), message).help("correct the id, or rename the file");
        file.judged.diagnostics.retain(|other| other.code != codes::ID_MISMATCH);
        file.judged.diagnostics.push(error);
        *kind = Kind::Broken;
    }
}

fn claim(index: usize, file: &mut File, layer: &mut BTreeMap<String, Claims>) {
    let Content { kind, id, named, .. } = &file.content;
    let id = id.as_ref().map(|id| &id.value);
    let kind = if file.is_foreign { Kind::Broken } else { *kind };
    file.judged.name = id.or(named.as_ref()).cloned().unwrap_or_default();
    file.judged.status = match kind {
        Kind::Role | Kind::Stub => Status::Displaced,
        Kind::Broken => Status::Refused,
        Kind::Unread | Kind::NotARole => Status::NotARole,
    };
    if let Some(claims) = id.map(|id| layer.entry(id.clone()).or_default()) {
        match kind {
            Kind::Role => claims.roles.push(index),
            Kind::Stub => claims.stubs.push(index),
            _ => claims.broken.push(index),
        }
        claims.unread_stubs.extend((kind == Kind::Unread && file.content.is_bare_stub).then_some(index));
    }
    // A misplaced file is known by its id alone.
    let is_misplaced = file.content.skip.as_ref().is_some_and(|skip| skip.is_misplaced);
    if let Some(named) = named
        .as_ref()
        .filter(|&named| matches!(kind, Kind::Broken | Kind::Unread) && !is_misplaced && id != Some(named))
    {
        file.judged.blocks = Some(named.as_str().into());
        layer.entry(named.clone()).or_default().namesakes.push(index);
    }
}

impl Roster<'_> {
    fn status(&self, index: usize) -> Option<Status> {
        self.files.get(index).map(|file| file.judged.status)
    }

    fn update(&mut self, index: usize, change: impl FnOnce(&mut File)) {
        self.files.get_mut(index).map(change);
    }

    fn path(&self, index: usize) -> &str {
        self.files.get(index).map_or("", |file| &file.judged.source.path)
    }

    fn decide(&mut self, id: String, claims: &Claims) {
        let lower = self.holders.get(&id).copied().filter(|&index| self.status(index) == Some(Status::Serves));
        let sound = || claims.roles.iter().chain(&claims.stubs).copied();
        let mut blocker = self.refuse_duplicates(&id, &claims.roles);

        // Where the host skips a file, what it was to replace runs instead.
        let is_skipped =
            |files: &[File], index: usize| files.get(index).is_some_and(|file| file.content.skip.is_some());
        let has_plain_file = sound().any(|index| !is_skipped(self.files, index));
        let unsound: Vec<_> =
            claims.broken.iter().chain(&claims.namesakes).copied().filter(|_| sound().next().is_none()).collect();
        let stubs_matter = !claims.roles.is_empty() && claims.stubs.iter().all(|&index| is_skipped(self.files, index));
        let overriding = sound().chain(unsound.iter().copied()).filter(|_| lower.is_some() && !has_plain_file);
        let disabling = claims.stubs.iter().chain(&claims.unread_stubs).copied().filter(|_| stubs_matter);
        for index in overriding.chain(disabling) {
            if is_skipped(self.files, index) {
                self.update(index, |file| {
                    file.judged.diagnostics.extend(file.content.skip.take().map(|skip| skip.error(&id)));
                    file.judged.status = Status::Refused;
                });
                blocker = Some(index);
            }
        }

        // A broken file with a sibling's id may be that sibling's stub, so it blocks there too.
        let rival = claims.broken.iter().filter(|_| !claims.roles.is_empty());
        let broken = rival
            .chain(unsound.iter().filter(|_| lower.is_some()))
            .copied()
            .find(|&index| self.status(index) == Some(Status::Refused));
        if let Some(index) = broken.filter(|_| blocker.is_none() && claims.stubs.is_empty()) {
            let note = codes::BROKEN_OVERRIDE
                .says(format!("this file has an error, so the other {} is not compiled either", quoted(&id)));
            self.update(index, |file| file.judged.diagnostics.extend((!file.is_foreign).then_some(note)));
            blocker = Some(index);
        }

        let (winner, status) = match (blocker, claims.stubs.first(), claims.roles.first()) {
            (Some(blocker), ..) => (blocker, Status::Refused),
            (_, Some(&stub), _) => (stub, Status::Disables),
            (_, _, Some(&role)) => (role, Status::Serves),
            _ => return,
        };
        let previous = self.holders.insert(id, winner);
        if status == Status::Disables && previous.is_none() && claims.roles.is_empty() {
            self.idle_stubs.push(winner);
        }
        self.update(winner, |file| file.judged.status = status);
        for loser in previous.into_iter().chain(claims.roles.iter().copied()).filter(|&index| index != winner) {
            self.displace(loser, winner, Some(loser) == lower);
        }
    }

    fn displace(&mut self, loser: usize, winner: usize, was_serving: bool) {
        let note = codes::SHADOWED_ROLE.says(format!("{} takes this role's place", quoted(self.path(winner))));
        let is_blocked = self.status(winner) == Some(Status::Refused);
        let mut needs_reason = false;
        self.update(loser, |file| {
            let is_shipped = is_shipped(&file.judged.source.path);
            file.judged.diagnostics.extend((was_serving && !is_shipped && !is_blocked).then_some(note));
            needs_reason = is_blocked && file.judged.is_reported;
            if file.judged.status != Status::Refused {
                file.judged.status = Status::Displaced;
            }
        });
        // A file that was asked for must not lose its manifest without a word.
        self.update(winner, |file| file.judged.is_reported |= needs_reason);
    }

    /// One error names all the files, and stands on one that is reported.
    fn refuse_duplicates(&mut self, id: &str, roles: &[usize]) -> Option<usize> {
        let is_reported = |index: &&usize| self.files.get(**index).is_some_and(|file| file.judged.is_reported);
        let carrier = *roles.iter().rev().find(is_reported).or(roles.last()).filter(|_| roles.len() > 1)?;
        let message = format!(
            "the id {} is in more than one file: {}",
            quoted(id),
            quoted_list(roles.iter().map(|&index| self.path(index)))
        );
        roles.iter().for_each(|&index| self.update(index, |file| file.judged.status = Status::Refused));
        self.update(carrier, |file| {
            file.judged.diagnostics.push(codes::DUPLICATE_ID.says(message).within(file.content.id_span()))
        });
        Some(carrier)
    }

    fn report_idle_stubs(&mut self) {
        let mut ids: Vec<_> = self
            .holders
            .iter()
            .filter(|(_, index)| self.status(**index) == Some(Status::Serves))
            .map(|(id, _)| id.clone())
            .collect();
        // Each suggestion reads every id, so a flood of stubs goes without.
        ids.truncate(if self.idle_stubs.len() > crate::base::limits::REPEATS_PER_FILE { 0 } else { ids.len() });
        for index in std::mem::take(&mut self.idle_stubs) {
            self.update(index, |file| {
                let id = &file.judged.name;
                let warning =
                    codes::USELESS_STUB.says(format!("there is no role {} for this stub to remove", quoted(id)));
                let warning =
                    warning.suggest(nearest(id, ids.iter().map(String::as_str))).within(file.content.id_span());
                file.judged.diagnostics.extend(file.content.is_bare_stub.then_some(warning));
            });
        }
    }
}
