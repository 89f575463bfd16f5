//! The account of an import. As JSON it holds everything.

mod text;

use serde::Serialize;

use crate::output::manifest::VERSION;
use crate::project::import::allow::Tools;
use crate::project::import::change::{Changes, NoRole, Reason};
use crate::project::import::{Imported, ImportedRole};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ImportStatus {
    Written,
    Replaced,
    Unchanged,
    Skipped,
    Refused,
}

#[derive(Serialize)]
pub struct Report {
    version: u32,
    files: Vec<FileReport>,
}

#[derive(Serialize)]
pub struct FileReport {
    source: String,
    status: ImportStatus,
    role: Option<RoleReport>,
    changes: Changes,
    /// Why it was skipped or refused.
    reason: Option<Reason>,
}

#[derive(Serialize)]
struct RoleReport {
    id: String,
    file: String,
    /// Null when the source restricts nothing.
    allow: Option<Tools>,
    disabled: bool,
}

impl FileReport {
    /// `store` puts a role in its place, and says which file that is and what it took.
    pub fn new(
        imported: Imported,
        store: impl FnOnce(&ImportedRole) -> Result<(String, ImportStatus), NoRole>,
    ) -> Self {
        let Imported { source, role, changes } = imported;
        let (status, reason) = match role.and_then(|role| Ok((store(&role)?, role))) {
            Ok(((file, status), role)) => {
                let tools = &role.spec.tools;
                let allow = tools.allow_list().map(|_| tools.names().map(|name| name.value.to_string()).collect());
                let role = RoleReport { id: role.id().to_string(), file, allow, disabled: role.spec.is_disabled };
                return Self { source, status, role: Some(role), changes, reason: None };
            }
            Err(NoRole::Refused(reason)) => (ImportStatus::Refused, reason),
            Err(NoRole::Skipped(why)) => {
                (ImportStatus::Skipped, Reason { message: why.to_owned(), line: None, help: None })
            }
        };
        Self { source, status, role: None, changes: Changes::default(), reason: Some(reason) }
    }
}

impl Report {
    pub fn new(files: Vec<FileReport>) -> Self {
        Self { version: VERSION, files }
    }

    pub fn count(&self, status: ImportStatus) -> usize {
        self.files.iter().filter(|file| file.status == status).count()
    }
}
