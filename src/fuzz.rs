//! What `.fuzz/` checks of any bytes. The inputs that once failed stay here as tests.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a fuzzer notices only panics")]

use std::sync::{Arc, LazyLock};

use crate::base::source::Source;
use crate::formats::RolePlugin;
use crate::host::Host;
use crate::host::preset::{Parent, PresetFile, TextOrigin};
use crate::output::manifest::{ManifestBuilder, Target};
use crate::output::render::snippet;
use crate::project::fix::fix_all;
use crate::project::{Project, Scope};
use crate::role::config::Config;
use crate::role::root::{RoleFile, Root};
use crate::role::setup::Setup;
use crate::syntax::yaml::{self, Reader};
use crate::syntax::{Document, declaration, quote, splice};

static SETUP: LazyLock<Arc<Setup>> = LazyLock::new(|| Arc::new(Setup::new(&Config::default(), None, None).unwrap()));
static HOST: LazyLock<Host> = LazyLock::new(|| Host::built_in("dsh-0.1").unwrap());

/// The bytes as a file of each dialect.
fn project(bytes: &[u8]) -> Project {
    let mut project = Project::in_memory(SETUP.clone());
    for plugin in RolePlugin::ALL {
        project.add_root(Root::new("r", plugin.dialect, 0), vec![RoleFile::new("a.md", bytes.to_vec())]);
    }
    project
}

/// Any file compiles in both dialects, and each diagnostic points into it and can be drawn.
pub fn grammar(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = (declaration::tool_list(&text).count(), declaration::relative_assets(&text).count());
    let _ = (declaration::tool_pattern(&text), declaration::is_list_shaped(&text), declaration::directive(&text));
    let analysis = project(bytes).analyse(Scope::All);
    let targets = Target::all(&analysis);
    let builder = ManifestBuilder::new(&targets);
    assert_eq!(targets.len(), analysis.files().filter_map(|file| file.compiled()).count());
    assert!(targets.iter().all(|&target| builder.build(target).is_ok()));
    for diagnostic in analysis.diagnostics() {
        let place = diagnostic.source.as_ref().zip(diagnostic.span.clone());
        assert!(place.is_none_or(|(source, span)| source.text.get(span).is_some()), "{diagnostic:?}");
        assert!(snippet::diagnostic(diagnostic).contains(diagnostic.code()));
    }
}

/// What rolec reads as a preset, it writes so that it reads back the same.
pub fn yaml(bytes: &[u8]) {
    let source = Source::decode("p.yml", bytes);
    let read = |text: &str| yaml::parse(text, 0..text.len(), Reader::Preset).map(|yaml| yaml.root.to_json());
    if let Ok(value) = read(&source.text) {
        let written = quote::document(&value);
        assert_eq!(read(&written).unwrap_or_else(|error| panic!("{error} in {written}")), value);
    }
    if let Ok(file) = PresetFile::parse(source, "p", TextOrigin::RowsFile) {
        let _ = file.configure(&mut HOST.clone());
        file.presets.iter().for_each(|preset| drop(Parent::new(preset, Some(&file), &HOST)));
    }
}

/// An edit that is accepted did what was asked, and fixes come to rest.
pub fn splice(bytes: &[u8]) {
    let source = Source::decode("a.md", bytes);
    for value in [Some("x: #y"), None] {
        if let Ok(edited) = splice::set_keys(&source, &[("model", value.map(quote::scalar))]) {
            let (document, faults) = Document::parse(&edited);
            assert!(faults.is_empty());
            assert_eq!(document.get("model").map(|entry| entry.node.text()), value.map(Some), "{:?}", edited.text);
        }
    }
    let mut project = project(bytes);
    let mut fix = || {
        Vec::from_iter(
            fix_all(&mut project, true).1.files().map(|file| file.source().ok().map(|source| source.encode())),
        )
    };
    assert_eq!(fix(), fix());
}

#[cfg(test)]
mod tests {
    const INPUTS: &[&str] = &[
        "---\nid: a\nwhen: b: c\nmodel: d # e\ntools: read, grep\n---\n{{ f }}\n",
        "- {name: a, disabled: !!js b}\n",
        // Quoting a value does not mend its key.
        "---\n'd: swapped\nwhen: Counts\n---\n",
        "---\nwhen: \u{A0}a: b\n---\n",
        "---\nwhen: a: b\u{A0}\n---\n",
        // One fix that fails must not slow the others to one a round.
        "\x04---\ne\n---\na\x01a\x01a\x01a\x01a\x01a\x01a\x01a\x01a\x01a\x01a\x01a\x01a\x01a\x01",
    ];

    #[test]
    fn a_key_that_quotes_make_too_long_is_written_so_that_it_reads_back() {
        let key = format!("a{}\"", "'".repeat(600));
        super::yaml(format!("- x: 1\n  {key}: {{b: c, d: [e]}}\n- {key}: f\n").as_bytes());
    }

    #[test]
    fn each_input_passes_each_target() {
        for input in INPUTS {
            [super::grammar, super::yaml, super::splice].iter().for_each(|target| target(input.as_bytes()));
        }
    }
}
