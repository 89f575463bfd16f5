//! The ops that read role folders, and zeta's other decisions about a call.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::cards::Standing;
use super::wire::Answer;
use crate::base::diagnostic::{Code, codes};
use crate::base::dialect::Dialect;
use crate::formats::cards::modes::Mode;
use crate::formats::zeta;
use crate::host::preset::{DEFAULT_PARENT, Parent, Preset};
use crate::host::{Caller, Host};
use crate::output::manifest::{ManifestBuilder, Target};
use crate::project::{Analysis, Project, Scope};
use crate::resolve::mask::Mask;
use crate::resolve::roster::Status;
use crate::resolve::route::Via;
use crate::role::call::Call;
use crate::role::levels::{Level, Levels};
use crate::role::origin::{LAYOUTS, Origin};
use crate::role::root::Root;
use crate::role::setup::Setup;
use crate::rules::unknown_key;
use crate::workspace::{files, listing, paths};

/// A host that says any of these has reported a declaration that it ignored or dropped.
const DIAGNOSED: [&Code; 3] = [codes::IGNORED_ROUTE, codes::CLAUDE_MODEL_ALIAS, codes::DROPPED_ROUTE];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Folders {
    roots: Vec<PathBuf>,
    home: Option<PathBuf>,
    project: Option<PathBuf>,
    host: Host,
}

#[derive(Deserialize, JsonSchema)]
pub struct Resolve {
    #[serde(flatten)]
    folders: Folders,
    role: String,
    caller: Option<Caller>,
    parent: Option<Preset>,
    #[serde(default)]
    presets: Vec<Preset>,
    #[serde(default)]
    call: Call,
}

#[derive(Deserialize, JsonSchema)]
pub struct InMode {
    #[serde(flatten)]
    folders: Folders,
    #[serde(default)]
    mode: Mode,
}

#[derive(Deserialize, JsonSchema)]
pub struct TypedLine {
    #[serde(flatten)]
    folders: Folders,
    line: String,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ToolCall {
    host: Host,
    depth: u32,
    pub background: Option<bool>,
    #[serde(flatten)]
    pub standing: Standing,
    pub tool: String,
    pub name: Option<String>,
    pub members: Vec<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Visibility {
    mask: Option<Mask>,
    tools: Vec<String>,
    late_tools: Vec<String>,
    own_tools: Vec<String>,
}

/// The settings of a host that is described whole. A host loads a role with an unknown key, so that is no error here.
pub fn host_setup(host: Host, parents: Vec<Parent>, caller: Option<Caller>) -> Setup {
    let levels = Levels([(unknown_key::CODE.name.to_owned(), Level::Warning)].into());
    Setup { levels, ..Setup::bare(host, parents, caller) }
}

impl Folders {
    fn analyse(&self, dialect: Dialect, setup: Setup) -> Result<Analysis, Answer> {
        let project = self.project.iter().filter(|_| self.host.scan_project_layouts);
        let layouts = project.flat_map(|project| LAYOUTS.map(|layout| (project.join(layout).join("agents"), None)));
        let user = self.home.iter().map(|home| (home.join(".agents").join("agents"), Some(Origin::user())));
        let folders = self.roots.iter().map(|root| (root.clone(), None)).chain(user).chain(layouts);
        let mut project = Project::new(setup, files::read_role);
        for (layer, (folder, origin)) in folders.filter(|(folder, _)| folder.is_dir()).enumerate() {
            let listed = listing::list(&folder, dialect.plugin())
                .map_err(|failure| Answer::unsupported(format!("{failure:?}")))?;
            let root = Root::new(paths::slashed(&folder), dialect, layer);
            project.add_root(Root { origin: origin.unwrap_or(root.origin), ..root }, listed);
        }
        Ok(project.analyse(Scope::All))
    }

    fn load(&self, dialect: Dialect) -> Result<Analysis, Answer> {
        self.analyse(dialect, host_setup(self.host.clone(), Vec::new(), None))
    }
}

pub fn names(analysis: &Analysis, dialect: Dialect, status: Status) -> Vec<&str> {
    analysis.roster(dialect, status).into_iter().map(|file| file.name().as_str()).collect()
}

pub fn roster(dialect: Dialect, input: &Folders) -> Result<Answer, Answer> {
    let analysis = input.load(dialect)?;
    let refused: Vec<_> = analysis.roster(dialect, Status::Refused).into_iter().map(|file| file.path()).collect();
    let (roles, disabled) = (names(&analysis, dialect, Status::Serves), names(&analysis, dialect, Status::Disables));
    Ok(Answer::ok(json!({"roles": roles, "disabled": disabled, "refused": refused})).with(analysis.diagnostics()))
}

pub fn resolve(
    dialect: Dialect,
    Resolve { folders, role, caller, parent, mut presets, call }: Resolve,
) -> Result<Answer, Answer> {
    let parent = parent.unwrap_or_else(|| Preset::empty(DEFAULT_PARENT));
    let id = parent.id.clone();
    presets.insert(0, parent);
    let parent = Parent::new(Preset::select(&presets, &id)?, None, &folders.host)?;
    let setup = Setup { call, ..host_setup(folders.host.clone(), vec![parent], caller) };
    let analysis = folders.analyse(dialect, setup)?;
    let (file, files) = analysis.about(&role)?;
    let diagnostics = || analysis.general.iter().chain(files.iter().flat_map(|file| &file.diagnostics));
    let Some(target) = Target::of(file, &analysis.setup).next() else {
        let error = diagnostics().find(|found| found.is_error()).cloned();
        let error = error.unwrap_or_else(|| codes::UNKNOWN_ROLE.says("the role is disabled, or does not load"));
        return Err(Answer::from(error).with(diagnostics()));
    };
    let builder = ManifestBuilder::new(&[target]);
    let manifest = builder.build(target)?;
    let mut output = json!(manifest);
    let is_diagnosed = diagnostics().any(|found| DIAGNOSED.contains(&found.code));
    let flags = [("inherited", manifest.route.via == Via::Inherited), ("diagnosed", is_diagnosed)];
    output
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.extend(flags.map(|(name, flag)| (name.to_owned(), flag.into()))));
    Ok(Answer::ok(output).with(diagnostics()))
}

pub fn tool(dialect: Dialect, input: &InMode) -> Result<Answer, Answer> {
    let schema = match dialect {
        Dialect::AgentPlugins => input.mode.schema(),
        Dialect::Zeta => {
            let analysis = input.folders.load(dialect)?;
            zeta::tool::schema(&analysis.offered(dialect), &input.folders.host)
                .ok_or_else(|| Answer::rejected("there is no role"))?
        }
    };
    let parameters = &schema.parameters;
    Ok(Answer::ok(json!({
        "name": schema.name,
        "description": schema.description,
        "parameters": parameters.properties.keys().collect::<Vec<_>>(),
        "required": parameters.required,
        "roles": parameters.values_of("role"),
        "routes": parameters.values_of("route"),
    })))
}

pub fn catalog(input: &InMode) -> Result<Answer, Answer> {
    let analysis = input.folders.load(Dialect::AgentPlugins)?;
    let catalog = crate::formats::cards::catalog::catalog(&analysis.offered(Dialect::AgentPlugins), input.mode);
    Ok(Answer::ok(catalog).with(analysis.diagnostics()))
}

pub fn commands(input: &Folders) -> Result<Answer, Answer> {
    let analysis = input.load(Dialect::Zeta)?;
    let commands = zeta::commands::commands(&analysis.offered(Dialect::Zeta), &input.host);
    Ok(Answer::ok(json!({"commands": commands})).with(analysis.diagnostics()))
}

pub fn command(TypedLine { folders, line }: &TypedLine) -> Result<Answer, Answer> {
    let analysis = folders.load(Dialect::Zeta)?;
    let commands = zeta::commands::commands(&analysis.offered(Dialect::Zeta), &folders.host);
    let call = zeta::commands::request(line, &commands, &folders.host)
        .ok_or_else(|| Answer::rejected("no role owns this command"))?;
    Ok(Answer::ok(json!({"call": call})))
}

pub fn call(ToolCall { host, depth, background, .. }: &ToolCall) -> Result<Answer, Answer> {
    let kind = zeta::call::call(host.background_mode, host.max_depth, *depth, *background);
    Ok(Answer::ok(json!({"kind": kind.ok_or_else(|| Answer::rejected("the child would be deeper than `maxDepth`"))?})))
}

pub fn visibility(Visibility { mask, tools, late_tools, own_tools }: &Visibility) -> Answer {
    Answer::ok(json!({"tools": crate::resolve::mask::visible_tools(mask.as_ref(), tools, late_tools, own_tools)}))
}
