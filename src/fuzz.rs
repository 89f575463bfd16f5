//! What `.fuzz/` checks of any bytes. Its finds stay here as tests.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a fuzzer hears only panics")]

use std::sync::LazyLock;

use crate::base::dialect::Dialect;
use crate::base::source::Source;
use crate::compile::Job;
use crate::compile::root::{Content, RoleFile, Root};
use crate::host::Host;
use crate::host::preset::{Parent, PresetFile};
use crate::output::render::snippet;
use crate::role::config::Config;
use crate::role::setup::Setup;
use crate::routing::Call;
use crate::syntax::yaml::{self, Reader};
use crate::syntax::{Document, declaration, quote, splice};

static SETUP: LazyLock<Setup> = LazyLock::new(|| Setup::new(&Config::default(), None, None).unwrap());
static HOST: LazyLock<Host> = LazyLock::new(|| Host::built_in("dsh-0.1").unwrap());

fn roots(bytes: &[u8]) -> [Root; 2] {
    [Dialect::Zeta, Dialect::AgentPlugins]
        .map(|dialect| Root::new("r", dialect, 0, vec![RoleFile::new("a.md", bytes.to_vec())]))
}

/// Any file compiles in both dialects, and each diagnostic points into it and can be drawn.
pub fn grammar(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = (declaration::tool_list(&text).count(), declaration::relative_assets(&text).count());
    let _ = (declaration::tool_name(&text), declaration::is_list_shaped(&text), declaration::directive(&text));
    let compilation = Job::in_memory(&SETUP, &roots(bytes), &Call::default()).run();
    assert!(compilation.targets(&SETUP, |_| true).iter().all(|target| target.manifest(&SETUP).is_some()));
    for diagnostic in compilation.diagnostics() {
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
    if let Ok(file) = PresetFile::parse(source, "p") {
        let _ = file.configure(&mut HOST.clone());
        file.presets.iter().for_each(|preset| drop(Parent::new(preset, &HOST)));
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
    let (mut roots, call) = (roots(bytes), Call::default());
    let mut fix = || {
        crate::fix::fix_all(&mut roots, true, |roots| Job::in_memory(&SETUP, roots, &call).run());
        roots.clone().map(|root| {
            root.files
                .into_iter()
                .map(|file| if let Content::Bytes(bytes) = file.content { bytes } else { panic!() })
                .collect::<Vec<_>>()
        })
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
    fn each_input_passes_each_target() {
        for input in INPUTS {
            [super::grammar, super::yaml, super::splice].iter().for_each(|target| target(input.as_bytes()));
        }
    }
}
