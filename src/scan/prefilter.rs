//! Finds, in one pass over a raw line, which signatures' literals it holds and whether it may be an error.

use super::grams::Grams;
use crate::record;

pub struct Prefilter<'a> {
    /// The anchors, then the error markers.
    needles: Vec<&'a [u8]>,
    anchors: usize,
    grams: Grams,
    /// Off only in tests: then every line is decoded, and tried against everything.
    pub is_on: bool,
}

impl<'a> Prefilter<'a> {
    pub fn new(anchors: impl Iterator<Item = &'a str>) -> Self {
        let mut needles: Vec<&[u8]> = anchors.map(str::as_bytes).collect();
        let anchors = needles.len();
        needles.extend(record::error_markers().into_iter().map(str::as_bytes));
        Self { anchors, grams: Grams::new(&needles), needles, is_on: true }
    }

    /// Fills `found` with the anchors in the line, in order, and tells whether it may be an error. An error counts in
    /// any letter case, and an anchor as it is.
    pub fn search(&self, line: &[u8], found: &mut Vec<usize>) -> bool {
        found.clear();
        if !self.is_on {
            found.extend(0..self.anchors);
            return true;
        }
        let line = record::without_pod_frame(line);
        let mut may_be_error = false;
        self.grams.search(line, |index, at| {
            let needle = self.needles[index];
            let Some(text) = line.get(at..at + needle.len()) else { return };
            if index >= self.anchors {
                may_be_error = may_be_error || (text.eq_ignore_ascii_case(needle) && record::marks_error(line, at));
            } else if text.first() == needle.first()
                && text == needle
                && let Err(position) = found.binary_search(&index)
            {
                found.insert(position, index);
            }
        });
        may_be_error || record::has_klog_error(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_exactly_what_a_plain_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text =
            |length: usize| (0..length).map(|_| random.choice(['a', 'A', 'b', ' ']).unwrap()).collect::<String>();
        let anchors: Vec<String> = (0..200).map(|index| text(4 + index % 14)).collect();
        let prefilter = Prefilter::new(anchors.iter().map(String::as_str));
        let mut found = Vec::new();
        for (index, anchor) in anchors.iter().enumerate() {
            let line = format!("{}{anchor}{}", text(index % 9), text(index % 5));
            prefilter.search(line.as_bytes(), &mut found);
            assert_eq!(found, (0..anchors.len()).filter(|&other| line.contains(&anchors[other])).collect::<Vec<_>>());
        }
    }

    #[test]
    fn no_line_that_decodes_to_an_error_is_passed_over() {
        let frames = [
            "",
            "2025-03-03T12:00:00.123456789Z stderr F ",
            "[pod/a-rather-long-name-of-a-pod-5d8f7/and-of-its-container] 2025-03-03T12:00:00Z ",
        ];
        let forms = [
            "@ the loom stopped",
            "[@] the loom stopped",
            "kern: @: [2025-03-03T12:00:00Z]: the loom stopped",
            "Access @",
            "loom\\n@ here",
            "loom\\u003e@",
            "level=@ msg=loom",
            "ts=@ caller=a.go:1 msg=loom",
            "@0303 12:00:00.1 1 a.go:1] loom",
            r#"{"level":"@","msg":"loom"}"#,
            r#"{"msg":"loom","severity": @}"#,
            r#"{"msg":"loom","talos-level":"@"}"#,
            r#"{"clock":1,"msg":"loom","priority":"@"}"#,
            r#"{"caller":"a.go:1","ts":@,"msg":"loom","thread":{"a":1,"v":2}}"#,
            r#"[talos] loom {"@": "stopped"}"#,
        ];
        let words = "err erro error errors crit critical alert emerg emergency severe fatal panic dpanic fail fails failed \
                     failure unable cannot refused denied timed_out e f 0 3 1740668525108.9";
        let (prefilter, mut random, mut errors) = (Prefilter::new(std::iter::empty()), fastrand::Rng::with_seed(2), 0);
        for word in words.split(' ').map(|word| word.replace('_', " ")) {
            let mixed = word.chars().map(|c| if random.bool() { c.to_ascii_uppercase() } else { c }).collect();
            for word in [word.to_uppercase(), mixed, word] {
                let lines =
                    frames.iter().flat_map(|frame| forms.map(|form| format!("{frame}{}", form.replace('@', &word))));
                for line in lines.filter(|line| record::Record::decode(line).is_error()) {
                    errors += 1;
                    assert!(prefilter.search(line.as_bytes(), &mut Vec::new()), "{line}");
                }
            }
        }
        assert!(errors > 1500, "{errors}");
    }

    #[test]
    fn routine_lines_are_not_decoded() {
        let prefilter = Prefilter::new(std::iter::empty());
        for line in [
            r#"{"ts":1740668525108.9,"caller":"a.go:1","msg":"loom","v":0,"pod":{"name":"a"}}"#,
            r#"{"level":"info","ts":"2025-03-03T12:00:00Z","caller":"a.go:1","msg":"loom"}"#,
            "2025-03-03T12:00:00Z stderr F an interrupt",
        ] {
            assert!(!prefilter.search(line.as_bytes(), &mut Vec::new()), "{line}");
        }
    }

    #[test]
    fn markers_are_not_found_inside_upper_case_words() {
        let prefilter = Prefilter::new(std::iter::empty());
        assert!(!prefilter.search(b"status: NOERROR", &mut Vec::new()));
        assert!(prefilter.search(b"status: NOERROR, then an error", &mut Vec::new()));
    }
}
