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

// The layers, in order: each imports only those above it. docs/development.md is the map.
mod base;

mod syntax;

mod host;

mod role;

mod formats;

mod resolve;

mod rules;

mod project;

mod output;

mod library;

// Only these touch files, the environment or other processes.
mod workspace;

#[doc(hidden)]
pub mod conformance;

#[doc(hidden)]
pub mod adapter;

#[doc(hidden)]
pub mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;

pub use base::diagnostic::{Diagnostic, Severity};
pub use base::dialect::Dialect;
pub use base::source::Position;
pub use host::Platform;
pub use library::{Compiled, Compiler};
pub use output::manifest::{Manifest, PresetRows, RolePreset, RowOutcome, Rows};
pub use resolve::mask::Mask;
pub use resolve::route::{Effort, ResolvedRoute, Via};
pub use resolve::rows::Reason;
pub use resolve::tool_set::Reach;
pub use role::call::Call;

/// What a host decides around a call, as pure functions. `spec/` has the clauses for each.
pub mod decisions {
    pub use crate::formats::cards::catalog::Entry;
    pub use crate::formats::cards::members::Team;
    pub use crate::formats::cards::modes::{Agent, Mode, Outcome, Service, Shown, call as card_call, shown};
    pub use crate::formats::cards::publish::{Publication, Published, Snapshot, publication};
    pub use crate::formats::tool_schema::CallKind;
    pub use crate::formats::zeta::call::call as zeta_call;
    pub use crate::formats::zeta::reuse::RolePresets;
    pub use crate::host::BackgroundMode;
    pub use crate::resolve::mask::visible_tools;
}
