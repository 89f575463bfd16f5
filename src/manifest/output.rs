//! The JSON that `compile` and `check` print.

use std::io::{self, Write};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Manifest, VERSION};
use crate::compile::Compilation;
use crate::diagnostic::Diagnostic;
use crate::diff::Context;
use crate::parallel;
use crate::setup::Setup;

/// What `rolec compile` prints.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "it is the schema of what `write_compiled` streams")]
pub struct CompileOutput<'a> {
    version: u32,
    /// Sorted by role.
    manifests: Vec<Manifest<'a>>,
    /// What belongs to no manifest.
    diagnostics: Vec<Diagnostic>,
    context: Context,
}

/// What `rolec check --format json` prints.
#[derive(Serialize, JsonSchema)]
pub struct CheckOutput<'a> {
    pub version: u32,
    /// The dialects that files were read in.
    pub dialects: Vec<crate::dialect::Dialect>,
    pub diagnostics: &'a [&'a Diagnostic],
}

/// One manifest to a line, rendered on all cores a batch at a time so that memory stays flat.
pub fn write_compiled(out: &mut impl Write, compilation: &Compilation, setup: &Setup) -> io::Result<()> {
    const PER_TASK: usize = 4;
    const PER_BATCH: usize = 512;
    write!(out, "{{\"version\":{VERSION},\"manifests\":[")?;
    let mut skipped = ",".len();
    for batch in compilation.targets(setup, |file| file.is_reported).chunks(PER_BATCH) {
        let tasks: Vec<_> = batch.chunks(PER_TASK).collect();
        let rendered = parallel::map(&tasks, |targets| {
            let mut text =
                Vec::with_capacity(targets.iter().map(|target| 2 * target.file.source.text.len() + 12_000).sum());
            for manifest in targets.iter().filter_map(|target| target.manifest(setup)) {
                text.extend(b",\n");
                serde_json::to_writer(&mut text, &manifest)?;
            }
            io::Result::Ok(text)
        });
        for text in rendered {
            out.write_all(text?.get(std::mem::take(&mut skipped)..).unwrap_or_default())?;
        }
    }
    write!(out, "\n],\"diagnostics\":")?;
    serde_json::to_writer(&mut *out, &compilation.loose_diagnostics().collect::<Vec<_>>())?;
    write!(out, ",\n\"context\":")?;
    serde_json::to_writer(&mut *out, &Context::of(compilation, setup))?;
    writeln!(out, "}}")
}
