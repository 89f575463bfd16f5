//! The JSON that `compile` and `check` print.

use std::io::Write;

use schemars::JsonSchema;

use super::manifest::{Manifest, ManifestBuilder, Target, VERSION};
use crate::base::diagnostic::Diagnostic;
use crate::base::failure::Failure;
use crate::base::parallel;
use crate::output::diff::Context;
use crate::project::Analysis;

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
#[derive(JsonSchema)]
pub struct CheckOutput<'a> {
    pub version: u32,
    /// The dialects that files were read in.
    pub dialects: Vec<crate::base::dialect::Dialect>,
    pub diagnostics: &'a [&'a Diagnostic],
}

pub fn write_compiled(out: &mut impl Write, analysis: &Analysis) -> Result<(), Failure> {
    write!(out, "{{\"version\":{VERSION},\"manifests\":[")?;
    let targets = Target::all(analysis);
    let builder = ManifestBuilder::new(&targets);
    write_lines(out, &targets, 4, |text, &target| Ok(serde_json::to_writer(text, &builder.build(target)?)?))?;
    write!(out, "],\"diagnostics\":")?;
    serde_json::to_writer(&mut *out, &analysis.diagnostics_outside_manifests().collect::<Vec<_>>())?;
    write!(out, ",\n\"context\":")?;
    serde_json::to_writer(&mut *out, &Context::of(analysis)?)?;
    Ok(writeln!(out, "}}")?)
}

impl CheckOutput<'_> {
    /// One diagnostic to a line, rendered on all cores.
    pub fn write(&self, out: &mut impl Write) -> Result<(), Failure> {
        write!(
            out,
            "{{\"version\":{},\"dialects\":{},\"diagnostics\":[",
            self.version,
            serde_json::to_string(&self.dialects)?
        )?;
        write_lines(out, self.diagnostics, 16, |text, diagnostic| Ok(serde_json::to_writer(text, diagnostic)?))?;
        Ok(writeln!(out, "]}}")?)
    }
}

/// The items of a JSON array, one to a line. They are rendered a batch at a time, so that memory stays flat.
fn write_lines<T: Sync>(
    out: &mut impl Write,
    items: &[T],
    per_task: usize,
    render: impl Fn(&mut Vec<u8>, &T) -> Result<(), Failure> + Sync,
) -> Result<(), Failure> {
    const TASKS_PER_BATCH: usize = 64;
    let render_batch = |batch: &[T]| {
        parallel::map(&batch.chunks(per_task).collect::<Vec<_>>(), |items| {
            let mut text = Vec::new();
            for (index, item) in items.iter().enumerate() {
                text.extend(b",\n");
                render(&mut text, item)?;
                // Items are much alike, so the first gives the size of the rest.
                text.reserve(if index == 0 { text.len() * items.len() } else { 0 });
            }
            Ok::<_, Failure>(text)
        })
    };
    let mut skipped = ",".len();
    parallel::pipeline(items.chunks(per_task * TASKS_PER_BATCH), render_batch, |rendered| {
        rendered.into_iter().try_for_each(|text| {
            Ok::<_, Failure>(out.write_all(text?.get(std::mem::take(&mut skipped)..).unwrap_or_default())?)
        })
    })?;
    Ok(out.write_all(if items.is_empty() { b"" } else { b"\n" })?)
}
