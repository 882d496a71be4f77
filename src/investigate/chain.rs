//! The end of a Go error's chain, which decides between causes.

/// The last link of a Go error's chain, if the line has one and is whole.
pub fn innermost(line: &str) -> Option<&str> {
    let error = [" error=", " err="].iter().find_map(|key| Some(line.split_once(key)?.1)).unwrap_or(line);
    let (_, end) = error.rsplit_once(": ").filter(|_| !is_cut(error))?;
    let next_field = end
        .match_indices(' ')
        .find(|(at, _)| end[at + 1..].split(' ').next().is_some_and(|word| word.contains('=') && word.len() > 1));
    Some(end[..next_field.map_or(end.len(), |(at, _)| at)].trim_matches(['"', ' ', '}']))
        .filter(|end| (4..300).contains(&end.len()) && !is_silent(end))
}

/// An exit status, or the lead-in of a list, tells nothing of the reason.
fn is_silent(end: &str) -> bool {
    let words = end.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == ':');
    ["exit status", "exit code", "exited with code", "occurred"].iter().any(|silent| words.ends_with(silent))
}

/// Talos, or whoever pasted it, has shortened the line.
fn is_cut(text: &str) -> bool {
    text.contains("...") || text.contains('…')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_error_is_the_last_link() {
        assert_eq!(
            innermost(r#"pull failed error=get "a": dial: the loom is jammed image=b"#),
            Some("the loom is jammed")
        );
        assert_eq!(innermost("pull failed error=get: the lo..."), None);
        assert_eq!(innermost("task failed: exit code 1"), None);
        assert_eq!(innermost("waiting for etcd: 1 error occurred:"), None);
    }
}
