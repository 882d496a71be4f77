//! The texts of a [`Provenance`] that come from the input or from a clone, which is trusted no more.

use crate::report::{Component, Fix, Printed, Provenance, Site};
use crate::signature::fill;
use crate::text::{inert_line, shorten};

const CLONE_TEXT_BYTES: usize = 300;

impl Provenance {
    /// The patterns name every field, so that a new one cannot be forgotten here.
    pub(super) fn for_each_input_text(&mut self, visit: &mut dyn FnMut(&mut String)) {
        let Provenance { component, source } = self;
        if let Some(Component { name, values, kind: _, does: _, command: _, link: _ }) = component {
            values.values_mut().chain([name]).for_each(&mut *visit);
        }
        source.iter_mut().for_each(|printed| printed.for_each_text(visit));
    }

    pub(super) fn finish(&mut self) {
        if let Some(Component { name, values, command, .. }) = &mut self.component {
            *name = inert_line(name);
            values.insert("name".into(), name.clone());
            *command = fill(&format!("`{command}`"), values).trim_matches('`').into();
        }
        if let Some(printed) = &mut self.source {
            printed.for_each_text(&mut |text| *text = inert_line(&shorten(text, 0, CLONE_TEXT_BYTES)));
        }
    }
}

impl Printed {
    fn for_each_text(&mut self, visit: &mut dyn FnMut(&mut String)) {
        // Tags are parsed versions, and a commit's id is git's own hash.
        let Printed { sites, fixes, tag: _, evidence: _, fixes_omitted: _ } = self;
        for Site { file, format, alternatives, line: _ } in sites {
            alternatives.iter_mut().chain([file, format]).for_each(&mut *visit);
        }
        for Fix { subject, file, commit: _, release: _ } in fixes {
            [subject, file].into_iter().for_each(&mut *visit);
        }
    }
}
