//! Sees in a paste that Terraform, Pulumi or talosctl came to a good end.

const OPENINGS: [&str; 5] = [
    "Apply complete!",
    "Destroy complete!",
    "Update succeeded",
    "Applied configuration with",
    "waiting for all k8s nodes to report schedulable: OK",
];
const CLOSINGS: [&str; 1] = ["post check passed"];

#[derive(Default)]
pub struct Outcome {
    /// The place in the paste of the last line that tells of success.
    last_success: Option<u64>,
    /// Pulumi closes a failed update with the same summary as a good one, so its errors decide.
    is_in_good_update: bool,
}

impl Outcome {
    pub fn observe(&mut self, order: u64, line: &[u8]) {
        let line = line.trim_ascii();
        let opens = |opening: &str| line.starts_with(opening.as_bytes());
        if opens("Updating (") || opens("Destroying (") || opens("error: ") {
            self.is_in_good_update = !opens("error: ");
        } else if OPENINGS.into_iter().any(opens)
            || CLOSINGS.iter().any(|closing| line.ends_with(closing.as_bytes()))
            || (opens("Duration: ") && std::mem::take(&mut self.is_in_good_update))
        {
            self.last_success = Some(order);
        }
    }

    pub fn succeeds_after(&self, order: u64) -> bool {
        self.last_success.is_some_and(|success| success > order)
    }
}
