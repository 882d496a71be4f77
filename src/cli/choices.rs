//! The core's enums as values on the command line, so that the core need not know clap.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::record::Level;
use crate::render::Format;
use crate::vocabulary::{Redact, Severity};

macro_rules! choices {
    ($kind:ty: $($variant:ident $name:literal $(or $alias:literal)? $(=> $help:literal)?),+) => {
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                let values = [$((Self::$variant, PossibleValue::new($name)$(.alias($alias))?$(.help($help))?)),+];
                values.into_iter().find(|(variant, _)| variant == self).map(|(_, value)| value)
            }
        }
    };
}

choices!(Severity: Warning "warning", Error "error", Critical "critical");
choices!(Level: Debug "debug", Info "info", Warning "warning" or "warn", Error "error", Fatal "fatal");
choices!(Redact:
    Standard "standard" => "Secrets, public addresses, MACs, serial numbers and e-mail addresses",
    Strict "strict" => "Also private addresses, and host and cluster names",
    None "none" => "Nothing"
);
choices!(Format:
    Html "html" => "One self-contained page, with a timeline",
    Markdown "markdown" or "md" => "A comment for a GitHub issue",
    Json "json" => "Everything, for programs",
    Text "text" => "Every finding, for a terminal"
);
