//! Running the rules on the user's parent presets. A preset can hold keys, so no rule may quote a value of one.

use crate::base::diagnostic::{Diagnostic, Severity};
use crate::host::preset::{Packages, Parent, Row};
use crate::role::setup::Setup;
use crate::rules::{Check, RULES};
use crate::syntax::{Entry, Node};

/// One row that dsh mounts, in the parent or in a role's preset.
pub struct RowContext<'a> {
    pub row: &'a Row,
    pub node: &'a Node,
    /// It takes a role's persona, and is then enabled whatever it says.
    pub takes_persona: bool,
    pub parent: &'a Parent,
    pub setup: &'a Setup,
    /// Absent for a host whose packages rolec does not know.
    pub packages: Option<&'a Packages>,
}

impl RowContext<'_> {
    pub fn config(&self) -> &[Entry] {
        self.node.get("config").map(Node::entries).unwrap_or_default()
    }

    /// Whether dsh sees this key as it is written. In a disabled persona row, it sees only a role's persona.
    pub fn is_live(&self, key: &str) -> bool {
        self.row.is_enabled || key != self.setup.host.persona_key
    }

    /// The row, as a message names it.
    pub fn title(&self) -> String {
        let quoted = crate::base::text::quoted;
        format!("the row {} of {}", quoted(self.row.label()), quoted(&self.parent.id))
    }
}

pub fn lint_parents(setup: &Setup) -> Vec<Diagnostic> {
    let Some(file) = &setup.preset else { return Vec::new() };
    let packages = setup.is_host_built_in.then(|| Packages::of(&setup.host.name)).flatten();
    let mut found = Vec::new();
    for parent in &setup.parents {
        for (index, row) in parent.rows.iter().enumerate() {
            let takes_persona = parent.persona == Some(index);
            let Some(node) = parent.written(row).filter(|_| row.is_enabled || takes_persona) else { continue };
            let context = RowContext { row, node, takes_persona, parent, setup, packages };
            let faults = RULES.iter().flat_map(|(_, check)| match check {
                Check::Row(check) | Check::FileAndRow(_, check) => check(&context),
                _ => Vec::new(),
            });
            for mut fault in faults {
                // An expression may keep the row from ever being mounted.
                if row.is_conditional && !takes_persona {
                    fault.severity = fault.severity.min(Severity::Warning);
                }
                found.push(fault.in_file(&file.source));
            }
        }
    }
    found
}
