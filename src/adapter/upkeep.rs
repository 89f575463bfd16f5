//! zeta's ops that replay steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::roles::{host_setup, names};
use super::wire::Answer;
use crate::base::dialect::Dialect;
use crate::base::names::RoleId;
use crate::formats::FileKind;
use crate::formats::zeta::reuse::RolePresets;
use crate::host::Host;
use crate::project::upkeep::{File, Files, Folder, role_files};
use crate::project::{Project, Scope};
use crate::resolve::roster::Status;
use crate::role::root::Root;
use crate::role::setup::Setup;
use crate::syntax::declaration::role_id;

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
    let id = |role: String| role_id(&role).unwrap_or_else(|| RoleId::new(role));
    // This op describes no host, so the default one says which template variables there are.
    let setup = Arc::new(host_setup(Host::default_data().clone(), Vec::new(), None));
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
            UpkeepStep::Save { role, text } => outcome = folder.save(&role, text.into_bytes(), &setup),
            UpkeepStep::Delete { role } => {
                outcome = folder.delete(&id(role), |id| package.values().any(|file| file.id.as_deref() == Some(id)))
            }
            UpkeepStep::Restore { role } => outcome = folder.restore(&id(role), &package),
            UpkeepStep::RestoreAll => outcome = folder.restore_all(&package),
        }
        outcome.map_err(Answer::rejected)?;
    }
    Ok(describe(&folder, &package, setup))
}

fn describe(folder: &Folder, package: &Files, setup: Arc<Setup>) -> Answer {
    let mut project = Project::in_memory(setup);
    for (layer, files) in [package, &folder.files].into_iter().enumerate() {
        project.add_root(Root::new(layer.to_string(), Dialect::Zeta, layer), role_files(files));
    }
    let analysis = project.analyse(Scope::All);
    let roles = names(&analysis, Dialect::Zeta, Status::Serves);
    let mut badges = folder.badges(package);
    badges.retain(|id, _| roles.contains(&id.as_str()));
    let (stubs, others): (BTreeMap<_, _>, BTreeMap<_, _>) =
        folder.files.iter().partition(|(_, file)| file.kind == FileKind::Disabled);
    Answer::ok(json!({
        "files": others.into_iter().map(|(name, file)| (name, String::from_utf8_lossy(&file.bytes))).collect::<BTreeMap<_, _>>(),
        "stubs": stubs.into_keys().collect::<Vec<_>>(),
        "roles": roles,
        "disabled": names(&analysis, Dialect::Zeta, Status::Disables),
        "badges": badges,
    }))
}
