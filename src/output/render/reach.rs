//! What a role reaches by delegating, as a tree.

use crate::base::dialect::Dialect;
use crate::base::style::listed;
use crate::base::text::{counted, printable};
use crate::compile::Compilation;
use crate::compile::judged::{Judged, Status};
use crate::host::preset::Parent;
use crate::host::{Ability, Host};
use crate::role::setup::Setup;
use crate::surface::{Reach, Surface};
use crate::zeta::reach::{ROLE_DEPTH, starts_roles};

const MOST_ROLES: usize = 20;

struct Node {
    label: String,
    children: Vec<Node>,
}

impl Node {
    fn leaf(label: String) -> Self {
        Self { label, children: Vec::new() }
    }

    fn draw(&self, lead: &str, indent: &str, text: &mut String) {
        text.extend([lead, &printable(&self.label), "\n"]);
        for (index, child) in self.children.iter().enumerate() {
            let (branch, trunk) =
                if index + 1 == self.children.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            child.draw(&[indent, branch].concat(), &[indent, trunk].concat(), text);
        }
    }
}

struct Tree<'a> {
    own: &'a Reach,
    roles: Vec<(&'a str, &'a Surface)>,
    parent: &'a Parent,
    host: &'a Host,
}

pub fn tree<'a>(file: &'a Judged, parent_index: usize, compilation: &'a Compilation, setup: &Setup) -> String {
    let surface_of = |file: &'a Judged| Some((file.name.as_str(), &**file.role.as_ref()?.surfaces.get(parent_index)?));
    let Some(((name, surface), parent)) = surface_of(file).zip(setup.parents.get(parent_index)) else {
        return String::new();
    };
    let roles = compilation.roster(Dialect::Zeta, Status::Serves).into_iter().filter_map(surface_of).collect();
    let tree = Tree { own: &surface.own, roles, parent, host: &setup.host };
    let abilities =
        Ability::ALL.into_iter().filter(|ability| surface.own.has(*ability, parent, tree.host)).map(Ability::name);
    let abilities = Some(listed(abilities)).filter(|text| !text.is_empty());
    let fallback = if surface.own.tools.is_empty() { "no tools" } else { "its own tools" };
    let mut root = Node {
        label: format!("{name}: {}", abilities.as_deref().unwrap_or(fallback)),
        children: tree.started_by(surface, ROLE_DEPTH),
    };
    if root.children.is_empty() {
        root.label.push_str("; it can start no agent");
    }
    let mut text = String::new();
    root.draw("  ", "  ", &mut text);
    text
}

impl Tree<'_> {
    /// Each role is drawn once, since a deeper one starts no role that the first cannot.
    fn started_by(&self, surface: &Surface, depth: u32) -> Vec<Node> {
        let is_first = depth == ROLE_DEPTH;
        let directly = is_first && starts_roles(&surface.own, depth, self.host);
        let built_in = surface.unmasked.as_ref().map(|child| {
            let is_built_in = |tool: &&String| self.parent.starts_built_in(tool, self.host);
            let tools = listed(surface.own.tools.iter().chain(&surface.own.unverified).filter(is_built_in));
            let roles =
                (is_first && !directly && starts_roles(child, depth + 1, self.host)).then(|| self.any_role(depth + 2));
            Node {
                label: format!("{tools} → a child with every kept row and no mask: {}", self.gain(child)),
                children: roles.into_iter().collect(),
            }
        });
        directly.then(|| self.any_role(depth + 1)).into_iter().chain(built_in).collect()
    }

    fn any_role(&self, depth: u32) -> Node {
        let adds = |tools: &Reach| !tools.tools.is_subset(&self.own.tools) || tools.open && !self.own.open;
        let (wider, others): (Vec<_>, Vec<_>) = self
            .roles
            .iter()
            .partition(|(_, surface)| adds(&surface.own) || surface.unmasked.as_ref().is_some_and(adds));
        let node = |&&(name, surface): &&(&str, &Surface)| Node {
            label: format!("{name}: {}", self.gain(&surface.own)),
            children: self.started_by(surface, depth),
        };
        let mut children: Vec<_> = wider.iter().take(MOST_ROLES).map(node).collect();
        children.extend(
            (wider.len() > MOST_ROLES)
                .then(|| Node::leaf(format!("{} more with other tools", wider.len() - MOST_ROLES))),
        );
        children.extend(
            (!others.is_empty()).then(|| Node::leaf(format!("{} with no other tool", counted(others.len(), "role")))),
        );
        Node {
            label: format!("{} → any role, at depth {depth} of {}", self.host.tool_name, self.host.max_depth),
            children,
        }
    }

    /// What `tools` has beyond the role's own, with the tools that write or run commands by name.
    fn gain(&self, tools: &Reach) -> String {
        let gained = tools.tools.difference(&self.own.tools).cloned().collect();
        let writing = self.host.writing_tools(&gained);
        match (writing.len(), gained.len()) {
            (_, 0) => "no other known tool".to_owned(),
            (_, ..=6) => format!("adds {}", listed(&gained)),
            (0, all) => format!("adds {all} tools, none of which writes"),
            (named, all) if named == all => format!("adds {}", listed(writing)),
            (named, all) => format!("adds {} and {} more", listed(writing), all - named),
        }
    }
}
