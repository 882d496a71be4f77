//! `talosdiag get`: captured resources by the names, and in the columns, that `talosctl get` has for them.

mod definition;
mod kubernetes;
mod resource;

pub use definition::{DEFINITIONS, Definition, builtin_types, resolve};
pub use kubernetes::is_not_ready;
pub use resource::{Resource, id_of};
