//! Shortens a quote by whole words, and leaves out first what says least.

use std::ops::Range;

/// A longer run without a space is taken in pieces of this size.
const MAX_WORD_BYTES: usize = 72;
/// Fields that say where a line was logged, or name its subject a second time.
const BOOKKEEPING: [&str; 4] = ["caller=", "podUID=", "logger=", "component="];
/// Fields that repeat the error, up to the end of the line.
const REPEATS: [&str; 3] = ["errCauses=", "errorVerbose=", "stacktrace="];
const ERROR_FIELDS: [&str; 2] = ["err=", "error="];

/// About `limit` bytes of the text, with `…` where words are left out. What matched at the byte `focus` and the
/// innermost error come first, then the opening words, and then what lies between them.
pub fn gist(text: &str, focus: usize, limit: usize) -> String {
    if text.len() <= limit {
        return text.into();
    }
    let (words, focus) = words(text, focus);
    let end = (focus + 1..words.len()).find(|at| starts_with_any(words[*at], &REPEATS)).unwrap_or(words.len());
    let error = innermost_error(&words[..end]);
    let mut choice = Choice { words: &words, focus, is_kept: vec![false; words.len()], room: limit };
    choice.take(focus..end, limit * 2 / 5);
    choice.take(error.clone(), limit * 2 / 5);
    choice.take(0..focus, limit / 4);
    choice.take(error.clone(), limit);
    choice.take((0..focus).rev(), limit / 6);
    choice.take((focus..error.start).rev(), limit / 4);
    choice.take(focus..end, limit);
    choice.take((0..focus).rev(), limit);
    choice.text()
}

fn starts_with_any(word: &str, keys: &[&str]) -> bool {
    keys.iter().any(|key| word.starts_with(key))
}

/// Each with the space after it, and the index of the one that holds the byte `focus`.
fn words(text: &str, focus: usize) -> (Vec<&str>, usize) {
    let (mut words, mut start, mut focused) = (Vec::new(), 0, 0);
    for mut word in text.split_inclusive(char::is_whitespace) {
        while !word.is_empty() {
            let length = if word.len() > 2 * MAX_WORD_BYTES { MAX_WORD_BYTES } else { word.len() };
            let (piece, rest) = word.split_at(word.floor_char_boundary(length));
            if start <= focus {
                focused = words.len();
            }
            words.push(piece);
            (start, word) = (start + piece.len(), rest);
        }
    }
    (words, focused)
}

/// The last link of the line's error, up to the fields that follow it.
fn innermost_error(words: &[&str]) -> Range<usize> {
    let field = words.iter().rposition(|word| starts_with_any(word, &ERROR_FIELDS));
    let link = words[..words.len().saturating_sub(1)].iter().rposition(|word| word.trim_end().ends_with(':'));
    let Some(start) = field.max(link.map(|link| link + 1)) else { return 0..0 };
    let is_field = |word: &str| word.split_once('=').is_some_and(|(key, _)| crate::text::has_word(key));
    start..(start + 1..words.len()).find(|at| is_field(words[*at])).unwrap_or(words.len())
}

struct Choice<'a> {
    words: &'a [&'a str],
    focus: usize,
    is_kept: Vec<bool>,
    room: usize,
}

impl Choice<'_> {
    /// Keeps words in this order until `share` bytes are spent. The first is tried whatever the share.
    fn take(&mut self, order: impl Iterator<Item = usize>, share: usize) {
        let mut spent = 0;
        for at in order {
            let word = self.words[at];
            if self.is_kept[at] || (at != self.focus && starts_with_any(word, &BOOKKEEPING)) {
                continue;
            }
            let fits = word.len() <= self.room && (spent == 0 || spent + word.len() <= share);
            if !fits && at != self.focus {
                return;
            }
            self.is_kept[at] = true;
            (spent, self.room) = (spent + word.len(), self.room.saturating_sub(word.len()));
        }
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for (word, is_kept) in self.words.iter().zip(&self.is_kept) {
            // An earlier shortening has left its own marks.
            if *is_kept && word.trim_end() != "…" {
                text.push_str(word);
            } else if !text.trim_end().ends_with('…') {
                text.push_str("… ");
            }
        }
        text.trim_end().into()
    }
}

#[cfg(test)]
mod tests {
    use super::gist;

    fn around(text: &str, matched: &str, limit: usize) -> String {
        gist(text, text.find(matched).unwrap(), limit)
    }

    #[test]
    fn bookkeeping_and_a_repeated_error_go_first() {
        let error = r#"failed to "StartContainer" for "web" with CrashLoopBackOff: "back-off 10s restarting failed""#;
        let line = format!(
            "Error syncing pod, skipping caller=kubelet/pod_workers.go:1298 pod=apps/web-0 podUID=0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f err={error} errCauses=[{{\"error\":\"{error}\"}}]"
        );
        assert_eq!(
            around(&line, "with CrashLoop", 220),
            format!("Error syncing pod, skipping … pod=apps/web-0 … err={error} …")
        );
    }

    #[test]
    fn the_match_and_the_innermost_error_survive_any_padding_and_a_second_cut() {
        for (before, between, after) in [(0, 90, 0), (90, 0, 0), (0, 0, 90), (40, 40, 40)] {
            let line = format!(
                "sync failed {}the lease is lost: {}open /a: permission denied{}",
                "outer step: ".repeat(before),
                "inner step: ".repeat(between),
                " key=value".repeat(after)
            );
            for limit in [100, 160, 400] {
                let short = around(&around(&line, "the lease", 600), "the lease", limit);
                assert!(
                    ["sync failed", "the lease is lost", "permission denied"].iter().all(|part| short.contains(part))
                );
                assert!(!short.contains("… …") && short.len() <= limit + 20, "{short}");
                assert!(short.split(' ').all(|word| word == "…" || line.split(' ').any(|own| own == word)), "{short}");
            }
        }
    }

    #[test]
    fn an_error_field_counts_without_a_chain() {
        let line = format!("request: refused {} err=the quota is spent", "key=value ".repeat(50));
        assert!(gist(&line, 0, 100).ends_with("err=the quota is spent"));
    }

    #[test]
    fn any_text_is_only_left_out_of() {
        let mut random = fastrand::Rng::with_seed(1);
        let long = "é".repeat(100);
        for _ in 0..5_000 {
            let parts = ["a", &long, ": ", " ", "\n", "err=", "caller=", " errCauses="];
            let text: String = (0..random.usize(..30)).map(|_| parts[random.usize(..parts.len())]).collect();
            let short = gist(&text, random.usize(..=text.len()), random.usize(..200));
            let in_order = short.split('…').try_fold(&text[..], |rest, part| Some(rest.split_once(part.trim())?.1));
            assert!(in_order.is_some(), "{text:?}: {short:?}");
        }
    }
}
