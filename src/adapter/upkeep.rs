//! zeta's ops that replay steps.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::roles::names;
use super::wire::Answer;
use crate::base::dialect::Dialect;
use crate::compile::Job;
use crate::compile::judged::Status;
use crate::compile::root::{RoleFile, Root};
use crate::host::Host;
use crate::role::setup::Setup;
use crate::routing::Call;
use crate::syntax::declaration::role_id;
use crate::zeta::reuse::RolePresets;
use crate::zeta::upkeep::{File, Files, Folder, Kind};

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum ReuseStep {
    Delegate { role: String, role_revision: String, parent: String, parent_revision: String },
    Restart,
    Resume { role: String, parent: String },
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum UpkeepStep {
    Load {
        package: BTreeMap<String, String>,
        #[serde(default = "crate::base::text::yes")]
        seed: bool,
    },
    Write {
        file: String,
        text: String,
    },
    Unlink {
        file: String,
    },
    Save {
        role: String,
        text: String,
    },
    Delete {
        role: String,
    },
    Restore {
        role: String,
    },
    RestoreAll,
}

pub fn reuse(steps: &[ReuseStep]) -> Answer {
    let mut presets = RolePresets::default();
    let result = |step: &ReuseStep| match step {
        ReuseStep::Delegate { role, role_revision, parent, parent_revision } => {
            if presets.delegate(role, role_revision, parent, parent_revision) { "reused" } else { "registered" }
        }
        ReuseStep::Restart => {
            presets = RolePresets::default();
            "restarted"
        }
        ReuseStep::Resume { role, parent } if presets.can_resume(role, parent) => "resumed",
        ReuseStep::Resume { .. } => "unknown-preset",
    };
    Answer::ok(json!({"results": steps.iter().map(result).collect::<Vec<_>>()}))
}

pub fn upkeep(steps: Vec<UpkeepStep>) -> Result<Answer, Answer> {
    let (mut folder, mut package) = (Folder::default(), Files::new());
    let file = |(name, text): (String, String)| (name.clone(), File::new(&name, text.into_bytes()));
    let id = |role: String| role_id(&role).unwrap_or(role);
    for step in steps {
        let mut outcome = Ok(());
        match step {
            UpkeepStep::Load { package: texts, seed } => {
                package = texts.into_iter().map(file).collect();
                if seed {
                    folder.seed(&package);
                }
            }
            UpkeepStep::Write { file: name, text } => folder.files.extend([file((name, text))]),
            UpkeepStep::Unlink { file: name } => _ = folder.files.remove(&name),
            UpkeepStep::Save { role, text } => outcome = folder.save(&role, text.into_bytes()),
            UpkeepStep::Delete { role } => {
                outcome = folder.delete(&id(role), |id| package.values().any(|file| file.id.as_deref() == Some(id)))
            }
            UpkeepStep::Restore { role } => outcome = folder.restore(&id(role), &package),
            UpkeepStep::RestoreAll => outcome = folder.restore_all(&package),
        }
        outcome.map_err(Answer::rejected)?;
    }
    Ok(describe(&folder, &package))
}

fn describe(folder: &Folder, package: &Files) -> Answer {
    let root = |layer, files: &Files| {
        Root::new(
            format!("{layer}"),
            Dialect::Zeta,
            layer,
            files.iter().map(|(name, file)| RoleFile::new(name, file.bytes.clone())).collect(),
        )
    };
    let (setup, roots) = (Setup::bare(Host::default(), Vec::new(), None), [root(0, package), root(1, &folder.files)]);
    let compilation = Job::in_memory(&setup, &roots, &Call::default()).run();
    let roles = names(&compilation, Dialect::Zeta, Status::Serves);
    let mut badges = folder.badges(package);
    badges.retain(|id, _| roles.contains(&id.as_str()));
    let (stubs, others): (BTreeMap<_, _>, BTreeMap<_, _>) =
        folder.files.iter().partition(|(_, file)| file.kind == Kind::Stub);
    Answer::ok(json!({
        "files": others.into_iter().map(|(name, file)| (name, String::from_utf8_lossy(&file.bytes))).collect::<BTreeMap<_, _>>(),
        "stubs": stubs.into_keys().collect::<Vec<_>>(),
        "roles": roles,
        "disabled": names(&compilation, Dialect::Zeta, Status::Disables),
        "badges": badges,
    }))
}
