//! Compiles agent role files for the DeepSeek Harness (dsh) into manifests: what each role really gets.
//!
//! ```
//! use rolec::{Compiler, Dialect};
//!
//! let scout = "---\nid: scout\nwhen: Finds code.\nallow: [read, grep]\n---\nFind it.\n";
//! let typo = "---\nid: typo\nwhen: Finds code.\nalow: [read]\n---\nFind it.\n";
//! let compiled = Compiler::new().root("roles", Dialect::Zeta, [("scout.md", scout), ("typo.md", typo)]).compile()?;
//!
//! let manifests: Vec<_> = compiled.manifests().collect();
//! assert_eq!(manifests.len(), 1);
//! assert!(manifests[0].tools.iter().eq(["grep", "read"]));
//! assert!(compiled.diagnostics().map(|found| found.code()).eq(["ignored-restriction"]));
//! # Ok::<(), rolec::Diagnostic>(())
//! ```

#![warn(missing_docs)]

// Values that every pass shares.

// What roles are compiled against.
mod host;

// The pipeline: syntax, then each dialect's roster and resolution, then lints, then manifests.
mod agent_plugins;
mod compile;
mod lint;
mod policy;
mod routing;
mod surface;
mod syntax;
mod tool_equivalents;
mod tool_schema;
mod zeta;

// What is made of a compilation.
mod base;
mod fix;
mod import;
mod library;
mod output;
mod role;

// The edges: only these touch files, the environment or other processes.
#[doc(hidden)]
pub mod adapter;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod conformance;
mod workspace;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;

pub use base::diagnostic::{Diagnostic, Severity};
pub use base::dialect::Dialect;
pub use base::source::Position;
pub use host::Platform;
pub use library::{Compiled, Compiler};
pub use output::manifest::{Manifest, PresetRows, RolePreset, RowOutcome, Rows};
pub use routing::{Call, Effort, ResolvedRoute, Via};
pub use surface::{Mask, Reach, Reason};

/// What a host decides around a call, as pure functions. `spec/` has the clauses for each.
pub mod decisions {
    pub use crate::agent_plugins::catalog::Entry;
    pub use crate::agent_plugins::members::Team;
    pub use crate::agent_plugins::modes::{Agent, Mode, Outcome, Service, Shown, call as card_call, shown};
    pub use crate::agent_plugins::publish::{Publication, Published, Snapshot, publication};
    pub use crate::host::BackgroundMode;
    pub use crate::tool_schema::CallKind;
    pub use crate::zeta::call::call as zeta_call;
    pub use crate::zeta::mask::visible_tools;
    pub use crate::zeta::reuse::RolePresets;
}
