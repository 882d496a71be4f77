//! A fix as the page sets it: paragraphs of prose, with the commands to run on lines of their own.

use super::words::paragraphs;

const PROGRAMS: [&str; 30] = [
    "talosctl",
    "talosdiag",
    "kubectl",
    "omnictl",
    "clusterctl",
    "talhelper",
    "talm",
    "terraform",
    "tofu",
    "pulumi",
    "helm",
    "flux",
    "cilium",
    "etcdctl",
    "etcdutl",
    "ceph",
    "docker",
    "crane",
    "skopeo",
    "sops",
    "sudo",
    "openssl",
    "curl",
    "wg",
    "zpool",
    "zfs",
    "drbdadm",
    "dmsetup",
    "lvchange",
    "xfs_repair",
];
/// A command that the clause warns of, or speaks of as past, must not come with a button.
const WARNINGS: [&str; 11] =
    ["not", "never", "don't", "avoid", "without", "instead", "rather", "no", "unless", "after", "before"];
/// After these, even a command without arguments is one to run.
const INVITATIONS: [&str; 4] = ["run", "with", "then", "read"];
const DESTROYING_WORDS: [&str; 6] = ["reset", "wipe", "remove-member", "leave", "delete", "destroy"];
/// A longer fix is taller than its cause, so the proof goes beside it.
const LONG_FIX_BYTES: usize = 400;

#[derive(Debug, PartialEq)]
pub enum Block<'a> {
    /// With its inline code still in backticks.
    Prose(&'a str),
    Command(&'a str),
}

/// The heading and the rest of a risky procedure. The page folds it whole, so no command shows without its checks.
pub fn procedure(paragraph: &str) -> Option<(&str, &str)> {
    paragraph.split_once(". ").filter(|(heading, rest)| heading.starts_with("To ") && rest.starts_with("What is lost:"))
}

pub fn blocks<'a>(paragraph: &'a str) -> Vec<Block<'a>> {
    let ticks: Vec<usize> = paragraph.match_indices('`').map(|(at, _)| at).collect();
    let (mut blocks, mut done) = (Vec::new(), 0);
    for &[open, close] in ticks.as_chunks().0 {
        let (code, after) = (&paragraph[open + 1..close], &paragraph[close + 1..]);
        if is_to_run(code, &paragraph[..open]) {
            blocks.extend(prose(&paragraph[done..open]).chain([Block::Command(code)]));
            // The line break does the work of the punctuation.
            done = close + 1 + usize::from(after.starts_with(['.', ',', ';', ':']));
        }
    }
    blocks.extend(prose(&paragraph[done..]));
    blocks
}

/// Each "If" begins a line, since a reader wants only the case that fits.
fn prose(text: &str) -> impl Iterator<Item = Block<'_>> {
    let is_in_prose = |at: &usize| text[..*at].matches('`').count().is_multiple_of(2);
    let opens_line = |at: &usize| {
        [" If ", " Check first:", " Back up:", " Then:"].iter().any(|opening| text[*at..].starts_with(opening))
    };
    let ends = text.match_indices('.').map(|(at, _)| at + 1).filter(opens_line).filter(is_in_prose).chain([text.len()]);
    let mut start = 0;
    let lines: Vec<&str> = ends.map(|end| text[std::mem::replace(&mut start, end)..end].trim()).collect();
    lines.into_iter().filter(|line| !line.is_empty()).map(Block::Prose)
}

pub fn is_long(fix: &str) -> bool {
    fix.len() > LONG_FIX_BYTES || paragraphs(fix).nth(1).is_some()
}

/// A button invites copying before the sentence has been read to its end.
pub fn destroys(command: &str) -> bool {
    command.split_whitespace().any(|word| DESTROYING_WORDS.contains(&word))
}

fn is_to_run(code: &str, before: &str) -> bool {
    let words: Vec<&str> = code.split_whitespace().collect();
    if words.len() < 2 || !PROGRAMS.contains(&words[0]) {
        return false;
    }
    let prose = before.split('`').step_by(2).collect::<Vec<_>>().join("code").to_lowercase();
    let sentence = prose.rsplit(". ").next().unwrap_or_default();
    // "Do not run A, B or C" is one warning, while "If it does not start, run A" is none.
    let is_prohibition = ["do not ", "don't ", "never "].iter().any(|words| sentence.starts_with(words));
    let clause: Vec<&str> = sentence.rsplit([',', ';', ':']).next().unwrap_or_default().split_whitespace().collect();
    let is_aside = sentence.matches('(').count() > sentence.matches(')').count();
    let is_invited = clause.last().is_some_and(|word| INVITATIONS.contains(word));
    let is_warned_of = is_prohibition || clause.iter().any(|word| WARNINGS.contains(word));
    !is_aside && !is_warned_of && (words.len() > 2 || is_invited)
}

#[cfg(test)]
mod tests {
    use super::Block::{Command, Prose};
    use super::*;

    #[test]
    fn commands_to_run_stand_apart() {
        assert_eq!(
            blocks("If it does not start, run `talosctl health`, and set `a.b: c`. If so: `kubectl get csr`."),
            [
                Prose("If it does not start, run"),
                Command("talosctl health"),
                Prose("and set `a.b: c`."),
                Prose("If so:"),
                Command("kubectl get csr")
            ]
        );
    }

    #[test]
    fn commands_that_are_only_spoken_of_stay_in_their_sentence() {
        for text in [
            "Do not run `talosctl -n a bootstrap`, or `talosctl -n a reset`.",
            "Wait, and never run `talosctl -n a reset` there.",
            "It breaks `kubectl logs` too.",
            "Free some space (see `talosctl -n a usage`).",
            "An odd `talosctl -n a reset",
        ] {
            assert_eq!(blocks(text), [Prose(text)]);
        }
    }
}
