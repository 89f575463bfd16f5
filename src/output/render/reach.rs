//! What a role reaches by delegating, as a tree.

use crate::base::style::listed;
use crate::base::text::{counted, printable, quoted_list};
use crate::host::preset::Parent;
use crate::host::{Ability, Host};
use crate::output::manifest::Target;
use crate::project::Analysis;
use crate::resolve::access::ToolAccess;
use crate::resolve::reach::{ROLE_DEPTH, least_depth, starts_roles};
use crate::resolve::roster::Status;
use crate::resolve::tool_set::Reach;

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
    roles: Vec<(&'a str, &'a ToolAccess)>,
    parent: &'a Parent,
    host: &'a Host,
    /// The depth at which the role itself reaches furthest.
    least_depth: u32,
}

pub fn tree(Target { file, parent_index, parent, access, setup, .. }: Target<'_>, analysis: &Analysis) -> String {
    let (name, serving) = (file.name(), analysis.roster(file.dialect(), Status::Serves));
    let roles = serving.iter().filter_map(|file| Some((file.name().as_str(), file.role()?.access.get(parent_index)?)));
    let tree = Tree {
        own: &access.own,
        roles: roles.collect(),
        parent,
        host: &setup.host,
        least_depth: least_depth(setup.delivery),
    };
    let abilities = Ability::ALL.into_iter().filter(|ability| access.own.abilities.has(*ability)).map(Ability::name);
    let abilities = Some(listed(abilities)).filter(|text| !text.is_empty());
    let fallback = if access.own.tools.is_empty() { "no tools" } else { "its own tools" };
    let mut root = Node {
        label: format!("{name}: {}", abilities.as_deref().unwrap_or(fallback)),
        children: tree.started_by(access, ROLE_DEPTH),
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
    fn started_by(&self, access: &ToolAccess, depth: u32) -> Vec<Node> {
        let is_first = depth == ROLE_DEPTH;
        let directly = is_first && starts_roles(&access.own, self.least_depth, self.host);
        let built_in = access.built_in_child.as_ref().map(|child| {
            let is_built_in = |tool: &&String| self.parent.starts_built_in(tool, self.host);
            let tools = Some(listed(access.own.names().filter(is_built_in))).filter(|tools| !tools.is_empty());
            let tools = tools.as_deref().unwrap_or("a plugin's tool");
            let places = [
                child.inherits.then(|| "with every kept row".to_owned()),
                (!child.presets.is_empty()).then(|| format!("on {}", quoted_list(&child.presets))),
            ];
            let places = Vec::from_iter(places.into_iter().flatten()).join(", or ");
            let place = match places.as_str() {
                "" => "with no mask".to_owned(),
                _ if child.presets.is_empty() => format!("{places} and no mask"),
                _ => format!("{places}, with no mask"),
            };
            let child = &child.tools;
            let unseen = child.blind_spot.as_ref().map(|preset| Node::leaf(format!("any tool at all, on {preset}")));
            let roles =
                (is_first && !directly && starts_roles(child, depth + 1, self.host)).then(|| self.any_role(depth + 2));
            Node {
                label: format!("{tools} → a child {place}: {}", self.gain(child)),
                children: unseen.into_iter().chain(roles).collect(),
            }
        });
        directly.then(|| self.any_role((depth + 1).min(self.host.max_depth))).into_iter().chain(built_in).collect()
    }

    fn any_role(&self, depth: u32) -> Node {
        let adds = |tools: &Reach| !tools.tools.is_subset(&self.own.tools) || tools.open && !self.own.open;
        let (wider, others): (Vec<_>, Vec<_>) = self.roles.iter().partition(|(_, access)| {
            adds(&access.own)
                || access
                    .built_in_child
                    .as_ref()
                    .is_some_and(|child| adds(&child.tools) || child.tools.blind_spot.is_some())
        });
        let node = |&&(name, access): &&(&str, &ToolAccess)| Node {
            label: format!("{name}: {}", self.gain(&access.own)),
            children: self.started_by(access, depth.max(ROLE_DEPTH + 1)),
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
        let gained: Vec<_> = tools.tools.difference(&self.own.tools).collect();
        let writing: Vec<_> =
            gained.iter().filter(|tool| self.parent.abilities_of(tool, self.host).has(Ability::Write)).collect();
        match (writing.len(), gained.len()) {
            (_, 0) => "no other known tool".to_owned(),
            (_, ..=6) => format!("adds {}", listed(&gained)),
            (0, all) => format!("adds {all} tools, none of which is known to write"),
            (named, all) if named == all => format!("adds {}", listed(writing)),
            (named, all) => format!("adds {} and {} more", listed(writing), all - named),
        }
    }
}
