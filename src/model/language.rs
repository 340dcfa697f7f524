//! A language, as `judge.toml` describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// By the key under `[languages]`.
pub type Languages = BTreeMap<String, Language>;

/// Read after the user's table has been merged over the embedded one, key by key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    pub extensions: Vec<String>,
}
