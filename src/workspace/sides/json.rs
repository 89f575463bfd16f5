//! A side that is `compile`'s JSON.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Fault, unfit};
use crate::base::diagnostic::Severity;
use crate::base::limits::OUTPUT_BYTES;
use crate::base::parallel;
use crate::base::text::printable;
use crate::output::diff::{Context, Side, stored};
use crate::output::manifest::VERSION;
use crate::workspace::files;

/// The parts stay raw until the version is known, and manifests until their turn comes.
#[derive(Deserialize)]
struct Output<'a> {
    version: u32,
    #[serde(borrow)]
    manifests: Vec<&'a RawValue>,
    diagnostics: &'a RawValue,
    context: &'a RawValue,
}

#[derive(Deserialize)]
struct Recorded {
    code: String,
    severity: Severity,
    message: String,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

impl Recorded {
    fn line(&self) -> String {
        let at = self.line.zip(self.column).map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        let place = self.file.as_ref().map(|file| format!("{file}{at}: ")).unwrap_or_default();
        format!("{}\n", printable(&format!("{place}error[{}]: {}", self.code, self.message)))
    }
}

pub fn read(path: &Path) -> Result<Side, Fault> {
    let malformed = |error| unfit(path)(format!("it is not the JSON that `compile` prints ({error})"));
    // PowerShell's `>` writes UTF-16, with a mark.
    let check_start = |start: &[u8]| match serde_json::from_str::<Output<'_>>(&encoding_rs::UTF_8.decode(start).0) {
        Err(error) if !error.is_eof() => Err(malformed(error)),
        _ => Ok(()),
    };
    let bytes = files::read_checking_start(path, OUTPUT_BYTES, check_start)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let output: Output<'_> = serde_json::from_str(&text).map_err(malformed)?;
    if output.version != VERSION {
        return Err(unfit(path)(format!("it has version {}, and rolec reads {VERSION}", output.version)).into());
    }
    let recorded: Vec<Recorded> = serde_json::from_str(output.diagnostics.get()).map_err(malformed)?;
    let errors: String =
        recorded.iter().filter(|found| found.severity == Severity::Error).map(Recorded::line).collect();
    if !errors.is_empty() {
        return Err(Fault::Errors(errors + "\n"));
    }
    let context: Context = serde_json::from_str(output.context.get()).map_err(malformed)?;
    let reader = stored::Reader::default();
    let manifests = parallel::map(&output.manifests, |manifest| reader.read(manifest.get().as_bytes()));
    let manifests = manifests.into_iter().collect::<Result<_, _>>().map_err(malformed)?;
    Ok(stored::side(context, manifests).map_err(unfit(path))?)
}
