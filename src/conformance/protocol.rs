//! What an adapter says, as the runner reads it.
//!
//! `rolec adapter` has wire types of its own, so that a slip in one side shows against the other.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::case::Case;
use super::operation::DIAGNOSTICS;
use super::verdict::Fault;
use crate::base::text::quoted;

pub const VERSION: u64 = 1;

pub type Object = Map<String, Json>;

/// The answer to `hello`. Names stay text: a later protocol may add dialects and features.
#[derive(Debug, Deserialize, Serialize)]
pub struct Hello {
    pub protocol: u64,
    pub name: String,
    pub version: String,
    pub dialects: Vec<String>,
    pub features: Vec<String>,
}

impl Hello {
    pub fn parse(line: &[u8]) -> Result<Self, Fault> {
        let hello: Self = parse(line)?;
        if hello.protocol != VERSION {
            return Err(Fault::Broken(format!("speaks protocol {}, and this rolec speaks {VERSION}", hello.protocol)));
        }
        Ok(hello)
    }

    pub fn claims(&self, case: &Case) -> bool {
        self.dialects.contains(&case.dialect.to_string()) && self.features.contains(&case.feature)
    }

    pub fn claims_diagnostics(&self) -> bool {
        self.features.iter().any(|feature| feature == DIAGNOSTICS)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Rejected,
    Unsupported,
}

#[derive(Debug, Deserialize)]
pub struct Reply {
    pub seq: u64,
    pub status: Status,
    pub output: Option<Object>,
    pub message: Option<String>,
    pub codes: Option<Vec<String>>,
}

impl Reply {
    pub fn parse(line: &[u8], seq: u64) -> Result<Self, Fault> {
        let reply: Self = parse(line)?;
        if reply.seq != seq {
            return Err(Fault::Broken(format!("answered `seq` {} to request {seq}", reply.seq)));
        }
        Ok(reply)
    }
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, Fault> {
    let junk =
        |why: String| Fault::Broken(format!("wrote {}, {why}", quoted(String::from_utf8_lossy(line).trim_end())));
    // On its own, serde would take an array for a struct.
    let object: Object = serde_json::from_slice(line).map_err(|_| junk("which is not a JSON object".to_owned()))?;
    serde_json::from_value(object.into())
        .map_err(|error| junk(format!("which breaks the protocol: {}", quoted(&error.to_string().replace('`', "'")))))
}
