//! Documents become a typed picture of each node and of the cluster, as of the capture. Differences between Talos
//! versions and between forms of input end here. `docs/model.md` lists what signatures can ask of it.

mod answer;
mod cluster;
mod config;
mod conflict_list;
mod conflicts;
mod differences;
mod documents;
mod etcd;
mod facts;
mod identity;
mod known;
mod kubernetes;
mod misfits;
mod network;
mod node;
mod questions;
mod readiness;
mod selection;
mod standing;
mod status;
mod storage;

pub use answer::{ANSWERS, Answer, fields_of};
pub use cluster::{BootTimes, Cluster};
pub use config::settings_of;
pub use differences::differences;
pub use documents::Documents;
pub use facts::{Fact, Group};
pub use known::Proof;
pub use kubernetes::{Pod, Readiness};
pub use node::Node;
pub use questions::answers;
pub use readiness::standing;
pub use selection::{Selection, is_read, memory_of};
pub use standing::{Obstacle, Standing};
