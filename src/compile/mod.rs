//! The pipeline: files to verdicts. Values in, values and diagnostics out.

pub mod judged;
pub mod load;
pub mod root;
mod wrong_dialect;

use judged::{Judged, Status};
use root::{Read, Root};

use crate::agent_plugins;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::dialect::Dialect;
use crate::base::parallel;
use crate::base::text::{nearest, quoted, quoted_list};
use crate::lint;
use crate::role::setup::Setup;
use crate::routing::Call;
use crate::syntax::declaration::role_id;
use crate::zeta;

pub struct Job<'a> {
    pub setup: &'a Setup,
    pub roots: &'a [Root],
    pub read: Read<'a>,
    /// Overrides that apply to every role.
    pub call: &'a Call,
    /// Manifests, catalogs and fixes need whole files. Diagnostics alone do not.
    pub keeps_bodies: bool,
}

#[derive(Debug)]
pub struct Compilation {
    pub files: Vec<Judged>,
    /// What is about no one file's role.
    pub general: Vec<Diagnostic>,
}

impl<'a> Job<'a> {
    /// For roots whose files are all bytes.
    pub fn in_memory(setup: &'a Setup, roots: &'a [Root], call: &'a Call) -> Self {
        Self {
            setup,
            roots,
            read: &|_| Err(codes::UNREADABLE_FILE.says("this file is not in memory")),
            call,
            keeps_bodies: true,
        }
    }

    pub fn run(&self) -> Compilation {
        let (mut files, mut general) = zeta::judge(self);
        let (cards, about_cards) = agent_plugins::judge(self);
        // Most runs have one dialect, and a copy would double their peak memory.
        if files.is_empty() {
            files = cards
        } else {
            files.extend(cards)
        }
        general.extend(about_cards);
        general.extend(self.setup.parents.iter().flat_map(|parent| parent.warnings.iter().cloned()));
        general.retain_mut(|diagnostic| self.setup.levels.apply(diagnostic));
        let exempt = self.setup.policy.exempt();
        parallel::for_each(&mut files, |file| {
            self.setup.policy.enforce(file, &exempt, self.setup);
            lint::settle(file, &self.setup.levels);
        });
        Compilation { files, general }
    }
}

impl Compilation {
    pub fn reported(&self) -> impl Iterator<Item = &Judged> {
        self.files.iter().filter(|file| file.is_reported)
    }

    /// Every diagnostic, in the order of the files.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.general.iter().chain(self.reported().flat_map(|file| &file.diagnostics))
    }

    /// The diagnostics that no manifest holds.
    pub fn loose_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.general
            .iter()
            .chain(self.reported().filter(|file| file.compiled().is_none()).flat_map(|file| &file.diagnostics))
    }

    pub fn has_error(&self) -> bool {
        self.diagnostics().any(Diagnostic::is_error)
    }

    /// The files of a dialect with this status, by name.
    pub fn roster(&self, dialect: Dialect, status: Status) -> Vec<&Judged> {
        let mut files: Vec<_> =
            self.files.iter().filter(|file| file.dialect == dialect && file.status == status).collect();
        files.sort_by(|left, right| left.name.cmp(&right.name));
        files
    }

    /// The file that decides what `name` is, and all that have a say, that one first.
    pub fn about(&self, name: &str) -> Result<(&Judged, Vec<&Judged>), Diagnostic> {
        let id = role_id(name);
        let is_about = |file: &&Judged| match file.dialect {
            Dialect::Zeta => file.is_about(id.as_deref().unwrap_or(name)),
            Dialect::AgentPlugins => file.is_about(name),
        };
        let mut files: Vec<_> = self.files.iter().rev().filter(is_about).collect();
        files.sort_by_key(|file| {
            let decides = match file.status {
                Status::Serves => 0,
                Status::Disables => 1,
                Status::Refused => 2,
                Status::NotARole => 3,
                Status::Displaced => 4,
            };
            (!file.is_reported, decides, !crate::base::diagnostic::has_error(&file.diagnostics))
        });
        Ok((files.first().ok_or_else(|| self.unknown_role(name))?, files))
    }

    /// Whether a zeta root that the one at `root` overrides, or stands beside, has a role with this id.
    pub fn is_below(&self, id: &str, root: usize, roots: &[Root]) -> bool {
        let layer = |index: usize| roots.get(index).map(|root| root.layer);
        let is_lower = |file: &&Judged| {
            file.dialect == Dialect::Zeta && file.place.0 != root && layer(file.place.0) <= layer(root)
        };
        self.files.iter().filter(is_lower).any(|file| file.name == id && file.status != Status::NotARole)
    }

    fn unknown_role(&self, name: &str) -> Diagnostic {
        let names = || self.files.iter().filter(|file| file.status == Status::Serves).map(|file| file.name.as_str());
        let qualified: Vec<_> =
            names().filter(|full| full.strip_suffix(name).is_some_and(|rest| rest.ends_with('/'))).collect();
        let unknown = codes::UNKNOWN_ROLE.says(format!("there is no role {}", quoted(name)));
        if qualified.is_empty() {
            unknown.help(format!("the roles are {}", quoted_list(names()))).suggest(nearest(name, names()))
        } else {
            unknown.help(format!("it goes by a longer name: {}", quoted_list(qualified)))
        }
    }
}
