//! The settings of an emitted preset's mask row.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::host::preset::{Parent, Row};
use crate::resolve::access::ToolAccess;
use crate::resolve::mask::Mask;
use crate::role::setup::{Delivery, Setup};

/// A preset outlives the dump that it was made from. So its mask also keeps out the tools that the policy was
/// told the role lacks, in case the host gains one later.
#[derive(Serialize)]
pub struct EmittedMask {
    #[serde(flatten)]
    pub mask: Mask,
    /// The role may not delegate, whatever rolec's role tool is called by then.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    leaf: bool,
}

impl EmittedMask {
    pub fn of(access: &ToolAccess, parent: &Parent, setup: &Setup) -> Option<Self> {
        let ruled_out = || (setup.delivery == Delivery::Plugin).then(|| ruled_out(access, parent, setup));
        Some(match access.mask.as_deref() {
            Some(Mask::Allow(_)) => Self { mask: Mask::Allow(access.own.names().cloned().collect()), leaf: false },
            Some(Mask::Deny(names)) => {
                let zeta = setup.preset.as_ref().and_then(|file| file.zeta_tool());
                let names = names.iter().cloned().chain(zeta).chain(ruled_out().into_iter().flatten());
                Self { mask: Mask::Deny(names.collect()), leaf: true }
            }
            None => Self { mask: Mask::Deny(ruled_out()?), leaf: false },
        })
    }
}

/// The known tools that a role with no `allow` list is sure to lack. A row that rolec does not know could bring any.
fn ruled_out(access: &ToolAccess, parent: &Parent, setup: &Setup) -> BTreeSet<String> {
    let has_unknown_row = parent.rows.iter().any(Row::may_register_any_name);
    let may_have = |tool: &str| {
        has_unknown_row || access.own.tools.contains(tool) || setup.host.optional_host_tools.contains(tool)
    };
    setup.host.known_tools().filter(|tool| !may_have(tool)).map(str::to_owned).collect()
}
