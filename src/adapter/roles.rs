//! The ops that read role folders, and zeta's other decisions about a call.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::cards::Standing;
use super::wire::Answer;
use crate::agent_plugins::modes::Mode;
use crate::agent_plugins::{LAYOUTS, Origin};
use crate::base::diagnostic::{Code, codes};
use crate::base::dialect::Dialect;
use crate::compile::judged::Status;
use crate::compile::root::Root;
use crate::compile::{Compilation, Job};
use crate::host::preset::{DEFAULT_PARENT, Parent, Preset};
use crate::host::{Caller, Host};
use crate::output::manifest::Manifest;
use crate::role::setup::Setup;
use crate::routing::{Call, Via};
use crate::surface::Mask;
use crate::workspace::{files, listing, paths};
use crate::zeta;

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

impl Folders {
    fn compile(&self, dialect: Dialect, setup: &Setup, call: &Call) -> Result<Compilation, Answer> {
        let project = self.project.iter().filter(|_| self.host.scan_project_layouts);
        let layouts = project.flat_map(|project| LAYOUTS.map(|layout| (project.join(layout).join("agents"), None)));
        let user = self.home.iter().map(|home| (home.join(".agents").join("agents"), Some(Origin::user())));
        let folders = self.roots.iter().map(|root| (root.clone(), None)).chain(user).chain(layouts);
        let mut roots = Vec::new();
        for (layer, (folder, origin)) in folders.filter(|(folder, _)| folder.is_dir()).enumerate() {
            let listed =
                listing::list(&folder, dialect).map_err(|failure| Answer::unsupported(format!("{failure:?}")))?;
            let root = Root::new(paths::slashed(&folder), dialect, layer, listed);
            roots.push(Root { origin: origin.unwrap_or(root.origin), ..root });
        }
        Ok(Job { setup, roots: &roots, read: &files::read_role, call, keeps_bodies: true }.run())
    }

    fn load(&self, dialect: Dialect) -> Result<Compilation, Answer> {
        self.compile(dialect, &Setup::bare(self.host.clone(), Vec::new(), None), &Call::default())
    }
}

pub fn names(compilation: &Compilation, dialect: Dialect, status: Status) -> Vec<&str> {
    compilation.roster(dialect, status).into_iter().map(|file| file.name.as_str()).collect()
}

pub fn roster(dialect: Dialect, input: &Folders) -> Result<Answer, Answer> {
    let compilation = input.load(dialect)?;
    let refused: Vec<_> =
        compilation.roster(dialect, Status::Refused).into_iter().map(|file| &file.source.path).collect();
    let (roles, disabled) =
        (names(&compilation, dialect, Status::Serves), names(&compilation, dialect, Status::Disables));
    Ok(Answer::ok(json!({"roles": roles, "disabled": disabled, "refused": refused})).with(compilation.diagnostics()))
}

pub fn resolve(
    dialect: Dialect,
    Resolve { folders, role, caller, parent, mut presets, call }: Resolve,
) -> Result<Answer, Answer> {
    let parent = parent.unwrap_or_else(|| Preset::empty(DEFAULT_PARENT));
    let id = parent.id.clone();
    presets.insert(0, parent);
    let parent = Parent::new(Preset::select(&presets, &id)?, &folders.host)?;
    let setup = Setup::bare(folders.host.clone(), vec![parent], caller);
    let compilation = folders.compile(dialect, &setup, &call)?;
    let (file, files) = compilation.about(&role)?;
    let diagnostics = || compilation.general.iter().chain(files.iter().flat_map(|file| &file.diagnostics));
    let Some(manifest) = Manifest::of(file, 0, &setup) else {
        let error = diagnostics().find(|found| found.is_error()).cloned();
        let error = error.unwrap_or_else(|| codes::UNKNOWN_ROLE.says("the role is disabled, or does not load"));
        return Err(Answer::from(error).with(diagnostics()));
    };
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
            let compilation = input.folders.load(dialect)?;
            zeta::tool::schema(&compilation.roster(dialect, Status::Serves), &input.folders.host)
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
    let compilation = input.folders.load(Dialect::AgentPlugins)?;
    let catalog =
        crate::agent_plugins::catalog::catalog(&compilation.roster(Dialect::AgentPlugins, Status::Serves), input.mode);
    Ok(Answer::ok(catalog).with(compilation.diagnostics()))
}

pub fn commands(input: &Folders) -> Result<Answer, Answer> {
    let compilation = input.load(Dialect::Zeta)?;
    let commands = zeta::commands::commands(&compilation.roster(Dialect::Zeta, Status::Serves), &input.host);
    Ok(Answer::ok(json!({"commands": commands})).with(compilation.diagnostics()))
}

pub fn command(TypedLine { folders, line }: &TypedLine) -> Result<Answer, Answer> {
    let compilation = folders.load(Dialect::Zeta)?;
    let commands = zeta::commands::commands(&compilation.roster(Dialect::Zeta, Status::Serves), &folders.host);
    let call = zeta::commands::request(line, &commands, &folders.host)
        .ok_or_else(|| Answer::rejected("no role owns this command"))?;
    Ok(Answer::ok(json!({"call": call})))
}

pub fn call(ToolCall { host, depth, background, .. }: &ToolCall) -> Result<Answer, Answer> {
    let kind = zeta::call::call(host.background_mode, host.max_depth, *depth, *background);
    Ok(Answer::ok(json!({"kind": kind.ok_or_else(|| Answer::rejected("the child would be deeper than `maxDepth`"))?})))
}

pub fn visibility(Visibility { mask, tools, late_tools, own_tools }: &Visibility) -> Answer {
    Answer::ok(json!({"tools": zeta::mask::visible_tools(mask.as_ref(), tools, late_tools, own_tools)}))
}
