//! The report for a person. What repeats is folded, and refusals come last, next to the prompt.

use std::collections::{BTreeMap, BTreeSet};

use super::{FileReport, ImportStatus, Report, RoleReport};
use crate::base::style::{BAD, BOLD, DIM, listed, styled};
use crate::base::text::{counted, printable};
use crate::project::import::change::ChangeKind;

/// What holds for more files than this is folded.
const FOLDED_PAST: usize = 10;
const SHOWN_OF_FOLDED: usize = 5;

impl Report {
    pub fn text(&self, folds: bool) -> String {
        let is_many = |count: usize| folds && count > FOLDED_PAST;
        let mut by_kind: BTreeMap<ChangeKind, (BTreeSet<&str>, BTreeMap<&str, usize>)> = BTreeMap::new();
        for (file, change) in self.files.iter().flat_map(|file| file.changes.0.iter().map(move |it| (file, it))) {
            let (files, messages) = by_kind.entry(change.kind).or_default();
            files.insert(&file.source);
            *messages.entry(&change.message).or_default() += 1;
        }
        by_kind.retain(|_, (files, _)| is_many(files.len()));

        let is_folded = |kind| by_kind.contains_key(&kind);
        let lists_all = !is_many(self.files.len());
        let roles = self.files.iter().filter_map(|file| converted(file, file.role.as_ref()?, &is_folded, lists_all));
        let folded = by_kind.iter().map(|(kind, (files, messages))| fold(*kind, files.len(), messages));
        let with = |status| self.files.iter().filter(move |file| file.status == status);
        let lists_skipped = !is_many(self.count(ImportStatus::Skipped));
        let others =
            with(ImportStatus::Skipped).filter(|_| lists_skipped).chain(with(ImportStatus::Refused)).map(without_role);
        let hint = if lists_all { "" } else { " `--verbose` lists every file." };
        let summary = styled(BOLD, format!("{}.{hint}", self.summary())) + "\n";
        roles.chain(folded).chain(others).chain([summary]).collect()
    }

    fn summary(&self) -> String {
        let statuses = [
            (ImportStatus::Written, "written"),
            (ImportStatus::Replaced, "replaced"),
            (ImportStatus::Unchanged, "unchanged"),
            (ImportStatus::Skipped, "skipped"),
            (ImportStatus::Refused, "refused"),
        ];
        let counts = statuses.into_iter().map(|(status, word)| (self.count(status), word));
        let counts: Vec<_> =
            counts.filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect();
        format!("Read {}: {}", counted(self.files.len(), "file"), counts.join(", "))
    }
}

fn converted(
    file: &FileReport,
    role: &RoleReport,
    is_folded: &impl Fn(ChangeKind) -> bool,
    always: bool,
) -> Option<String> {
    let changes = file.changes.0.iter().filter(|change| !is_folded(change.kind));
    let changes: String = changes.map(|it| format!("  {}: {}\n", styled(DIM, it.kind.name()), it.message)).collect();
    let tools = match &role.allow {
        None => "unrestricted".to_owned(),
        Some(tools) if tools.is_empty() => "no tools".to_owned(),
        Some(tools) => listed(tools),
    };
    let status = match file.status {
        ImportStatus::Replaced => ", replaced",
        ImportStatus::Unchanged => ", unchanged",
        _ => "",
    };
    let (source, target) = (styled(BOLD, printable(&file.source)), printable(&role.file));
    (always || !changes.is_empty()).then(|| format!("{source} -> {target}{status} ({tools})\n{changes}"))
}

fn fold(kind: ChangeKind, files: usize, messages: &BTreeMap<&str, usize>) -> String {
    let mut messages: Vec<_> = messages.iter().collect();
    messages.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let shown = messages.iter().take(SHOWN_OF_FOLDED).map(|(message, count)| format!("  {count:>5}  {message}\n"));
    let more = messages.len().checked_sub(SHOWN_OF_FOLDED).filter(|more| *more > 0);
    let more = more.map(|more| format!("  {:>5}  and {more} more\n", "…"));
    let title = styled(BOLD, format!("{}, in {}", kind.name(), counted(files, "file"))) + "\n";
    [title].into_iter().chain(shown).chain(more).collect()
}

fn without_role(file: &FileReport) -> String {
    let Some(reason) = &file.reason else { return String::new() };
    let verdict = if file.status == ImportStatus::Refused { styled(BAD, "refused") } else { styled(DIM, "skipped") };
    let line = reason.line.map(|line| format!(":{line}")).unwrap_or_default();
    let help = reason.help.as_ref().map(|help| format!("  help: {help}\n")).unwrap_or_default();
    format!("{verdict} {}{line}: {}\n{help}", printable(&file.source), reason.message)
}
