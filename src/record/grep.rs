//! The file names and line numbers that `grep` puts before lines.

use std::net::IpAddr;

use super::opening;
use super::row::Row;

/// `FILE:12:` or `12:` on a match, the same with `-` on its context, or `FILE:` alone.
#[derive(Clone, Copy)]
struct Grep<'a> {
    file: &'a str,
    number: Option<u64>,
    is_match: bool,
    rest: &'a str,
}

impl<'a> Grep<'a> {
    fn read(line: &'a str) -> Option<Self> {
        const LONGEST_MARGIN: usize = 300;
        let word = line.bytes().take(LONGEST_MARGIN).take_while(|byte| !matches!(byte, b' ' | b'\t' | b'"' | b'['));
        let word = line.get(..word.count())?;
        let numbered = |file: &'a str, text: &'a str, mark: char| {
            let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
            let number = text[..text.len() - rest.len()].parse().ok().filter(|_| !text.starts_with('0'))?;
            Some(Self { file, number: Some(number), is_match: mark == ':', rest: rest.strip_prefix(mark)? })
        };
        let unnumbered = |file, rest, mark| Self { file, number: None, is_match: mark == ':', rest };
        let after_file =
            |(at, mark): (usize, &str)| (&line[..at], &line[at + 1..], if mark == ":" { ':' } else { '-' });
        if let Some((file, rest, mark)) = word.match_indices([':', '-']).map(after_file).find(|(file, ..)| is_log(file))
        {
            return numbered(file, rest, mark)
                .or_else(|| (!rest.starts_with(' ')).then(|| unnumbered(file, rest, mark)));
        }
        // An address and its port, or a Go file and its line, look the same.
        let is_file =
            |file: &str| !file.ends_with(".go") && file.contains(char::is_alphabetic) && !file.contains([':', '=']);
        numbered("", line, ':').or_else(|| numbered("", line, '-')).or_else(|| {
            let marks = word.match_indices([':', '-']).map(after_file).filter(|(file, ..)| is_file(file));
            let (matches, context): (Vec<_>, Vec<_>) =
                marks.filter_map(|(file, rest, mark)| numbered(file, rest, mark)).partition(|grep| grep.is_match);
            let is_own = |grep: &&Self| !starts_with_date(&line[grep.file.len() + 1..]);
            let dated = context.iter().find(|grep| starts_with_date(grep.rest));
            dated.or(matches.first()).or(context.iter().rfind(is_own)).copied()
        })
    }

    /// It needs no neighbour to be believed.
    fn is_plain(&self) -> bool {
        let starts_text = self.rest.starts_with(|c: char| c.is_alphabetic() || matches!(c, '[' | '{'));
        let is_ipv6 = self.rest.split(' ').next().is_some_and(|word| word.contains("::"));
        is_log(self.file)
            || (self.is_match && opening::is_opening(self.rest) && !self.rest.starts_with(' '))
            || (self.is_match && self.file.is_empty() && starts_text && !is_ipv6 && self.rest.contains(' '))
    }

    /// Context lines count up by one, and matches and groups that `--` parts by any step.
    fn precedes(&self, next: &Self, is_parted: bool) -> bool {
        let step = self.number.zip(next.number).and_then(|(ours, theirs)| theirs.checked_sub(ours));
        let are_matches = self.is_match && next.is_match && !(self.rest.starts_with(' ') && next.rest.starts_with(' '));
        self.file == next.file && step.is_some_and(|step| step == 1 || (step > 1 && (are_matches || is_parted)))
    }
}

fn is_log(file: &str) -> bool {
    [".log", ".txt", ".state", ".out"].iter().any(|ending| file.len() > ending.len() && file.ends_with(ending))
}

/// Its year looks like the number of a context line, as a time's hour looks like that of a match.
fn starts_with_date(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'1' | b'2', _, _, _, b'-', b'0' | b'1', _, b'-', b'0'..=b'3', _, b'T' | b' ', ..]
            | [b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', ..]
    )
}

fn grep(line: &str) -> Option<Grep<'_>> {
    if starts_with_date(line) { None } else { Grep::read(line) }
}

pub fn is_hit(line: &str) -> bool {
    grep(line).is_some_and(|grep| is_log(grep.file) || opening::is_opening(grep.rest) && !grep.rest.starts_with(' '))
}

/// Tells whether any row had one.
pub fn remove_margins(rows: &mut [Row]) -> bool {
    let found: Vec<_> = rows.iter().map(|row| grep(&row.text)).collect();
    let precedes = |earlier: usize, later: usize| {
        let is_parted = later > earlier + 1;
        let pair = found.get(earlier).copied().flatten().zip(found.get(later).copied().flatten());
        pair.is_some_and(|(ours, theirs)| {
            (!is_parted || rows[earlier + 1].text == "--") && ours.precedes(&theirs, is_parted)
        })
    };
    let has_neighbour =
        |at: usize| [1, 2].iter().any(|&step| precedes(at, at + step) || (at >= step && precedes(at - step, at)));
    // Names such as `etcd-1-a` and `etcd-2-a` look like context, but no match comes with them.
    let has_match = |file: &str| found.iter().flatten().any(|grep| grep.is_match && grep.file == file);
    let believed = |at: usize| found[at].filter(|grep| grep.is_plain() || (has_neighbour(at) && has_match(grep.file)));
    // `grep -r` in an unpacked bundle starts each line with its node's folder.
    let node_of = |file: &str| file.split('/').find(|folder| folder.parse::<IpAddr>().is_ok()).map(str::to_owned);
    let margins: Vec<_> = (0..rows.len())
        .filter_map(|at| believed(at).map(|grep| (at, rows[at].text.len() - grep.rest.len(), node_of(grep.file))))
        .collect();
    let has_margins = !margins.is_empty();
    for (at, length, node) in margins {
        rows[at].text.drain(..length);
        rows[at].node = node.or(rows[at].node.take());
        if let Some(separator) = rows.get_mut(at + 1).filter(|row| row.text == "--") {
            separator.text.clear();
        }
    }
    has_margins
}
