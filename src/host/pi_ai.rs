//! The models that the pi-ai library supplies to dsh's `llm-pi-ai` row.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Default, Deserialize)]
pub struct Library {
    pub version: &'static str,
    /// For each provider, its model ids under their effort levels, which are joined by spaces.
    providers: BTreeMap<&'static str, BTreeMap<&'static str, Vec<&'static str>>>,
}

impl Library {
    /// It is parsed on first use, so only a dump that configures a provider pays for it.
    pub fn get() -> &'static Self {
        static LIBRARY: LazyLock<Library> =
            LazyLock::new(|| serde_json::from_str(include_str!("../../spec/hosts/pi-ai.json")).unwrap_or_default());
        &LIBRARY
    }

    /// A provider's models by id, each with its effort levels.
    pub fn models(&self, provider: &str) -> BTreeMap<&'static str, Vec<String>> {
        let groups = self.providers.get(provider).into_iter().flatten();
        let levels = |joined: &str| joined.split_whitespace().map(str::to_owned).collect();
        groups.flat_map(|(joined, ids)| ids.iter().map(move |&id| (id, levels(joined)))).collect()
    }
}
