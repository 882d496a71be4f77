//! What the nodes are, and where they differ.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::Group;

#[derive(Serialize, JsonSchema)]
pub struct Fact {
    pub node: Option<String>,
    pub group: Group,
    pub name: String,
    pub value: String,
    pub path: String,
    pub line: u64,
    /// Its field may not be shown.
    #[serde(skip)]
    pub is_hidden: bool,
    /// It differs between any two captures.
    #[serde(skip)]
    pub is_volatile: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Difference {
    pub group: Group,
    pub name: String,
    /// The most common first.
    pub values: Vec<Variant>,
    #[serde(skip)]
    pub is_hidden: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Variant {
    /// `null` where the nodes lack it.
    pub value: Option<String>,
    pub nodes: Vec<String>,
}
