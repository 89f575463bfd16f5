//! What a compilation's manifests leave out, and a comparison needs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::compile::Compilation;
use crate::policy::Policy;
use crate::setup::Setup;

/// For `rolec diff`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Context {
    pub policy: Policy,
}

impl Context {
    pub fn of(_compilation: &Compilation, setup: &Setup) -> Self {
        Self { policy: setup.policy.clone() }
    }
}
