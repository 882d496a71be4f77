//! Loose input: a mix of logs, frames, prompts and prose, from any number of nodes.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::net::IpAddr;

use schemars::JsonSchema;
use serde::Deserialize;

use super::exports::Exports;
use super::lines::without_colours;
use super::opening::GARBLED_BAR;
use super::order::{self, Order};
use super::prefix::{self, Prefix};
use super::rejoin::{MAX_JOINED_BYTES, Rejoiner};
use super::row::Row;
use super::{HealthChecks, Line, Record, Stamp, klog, shape, unwrap};
use crate::time::Millis;

const MAX_NODES: usize = 1000;

/// The program that drove Talos, which changes what the user should do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    Terraform,
    Pulumi,
    Omni,
}

#[derive(Clone, Copy, PartialEq)]
enum Wrapping {
    None,
    Paragraph,
    /// A paragraph with a bar before each line.
    Framed,
    KlogBlock,
}

/// A line that the next one may still continue.
struct Pending {
    number: u64,
    text: String,
    node: Option<String>,
    stamp: Option<Stamp>,
    follows_reboot: bool,
    wrapping: Wrapping,
    /// Of its last physical line.
    width: usize,
}

/// Each stage hands its rows to the next.
#[derive(Default)]
pub struct Paste {
    exports: Exports,
    rejoiner: Rejoiner,
    order: Order,
    reader: Reader,
}

/// What a paste says beside its lines.
#[derive(Default)]
pub struct Remarks {
    pub checks: HealthChecks,
    pub tools: BTreeSet<Tool>,
    /// Omni shows times in the browser's zone, and does not say which.
    pub has_zoneless_times: bool,
}

impl Paste {
    /// `emit` gets each line with its text.
    pub fn push(&mut self, number: u64, text: &str, emit: &mut impl FnMut(Line, &str)) {
        let text = match without_colours(text.as_bytes()) {
            Cow::Borrowed(_) => text.to_owned(),
            Cow::Owned(plain) => crate::text::lossy(&plain).into_owned(),
        };
        // Curly quotes among straight ones may be inside a string of an export, where they must stay until it is read.
        let text = if !may_be_typeset(&text) || text.contains('"') { text } else { plain_typography(text) };
        let Self { exports, rejoiner, order, reader } = self;
        let mut read = |row| reader.push(row, emit);
        let mut sort = |row| order.push(row, time_of, &mut read);
        exports.push(Row { number, text, ..Row::default() }, &mut |row: Row| {
            rejoiner.push(Row { text: plain_typography(row.text), ..row }, &mut sort)
        });
    }

    pub fn flush(self, emit: &mut impl FnMut(Line, &str)) -> Remarks {
        let Self { mut exports, mut rejoiner, mut order, mut reader } = self;
        let mut read = |row| reader.push(row, emit);
        let mut sort = |row| order.push(row, time_of, &mut read);
        exports.finish(&mut |row: Row| rejoiner.push(Row { text: plain_typography(row.text), ..row }, &mut sort));
        rejoiner.flush(&mut sort);
        order.finish(&mut read);
        reader.flush(emit);
        reader.remarks
    }
}

/// Web pages, chat programs and word processors change spaces and quotes.
fn plain_typography(text: String) -> String {
    if !may_be_typeset(&text) {
        return text;
    }
    let plain = |part: &str| {
        part.replace(['\u{a0}', '\u{202f}'], " ")
            .replace(['\u{feff}', '\u{200b}'], "")
            .replace(['“', '”', '„'], "\"")
            .replace(['‘', '’'], "'")
    };
    // One of the garbled bars has a curly quote in it.
    text.split(GARBLED_BAR).map(plain).collect::<Vec<_>>().join(GARBLED_BAR)
}

/// Each of the characters that [`plain_typography`] replaces has one of these bytes, and the `µ` of durations has none.
fn may_be_typeset(text: &str) -> bool {
    memchr::memchr3(0xa0, 0xe2, 0xef, text.as_bytes()).is_some()
}

fn time_of(row: &Row) -> Option<Stamp> {
    row.time
        .map(Stamp::Wall)
        .or_else(|| own_time(node_prefix(&row.text, |_| false).map_or(&row.text, |(_, rest)| rest)))
}

fn own_time(text: &str) -> Option<Stamp> {
    let prefix = prefix::peel(text);
    let has_fields = ["{\"", "time=", "level=", "ts="].iter().any(|start| prefix.rest.starts_with(start));
    let in_fields = || has_fields.then(|| Record::decode(text).stamp)?;
    prefix.stamp.or_else(in_fields).or_else(|| prefix::peel(without_pod_columns(text, &prefix)).stamp)
}

/// Gives whole rows their node and time, and joins what only their content shows to be one line.
#[derive(Default)]
struct Reader {
    remarks: Remarks,
    nodes: BTreeSet<String>,
    pending: Option<Pending>,
    /// A date that hand selection in Omni left on a line of its own.
    lone_date: Option<Stamp>,
    /// After a resource's address in Terraform output that has no frame.
    in_diagnostic: bool,
    uptime: Millis,
    earlier_boots: Millis,
}

impl Reader {
    fn push(&mut self, row: Row, emit: &mut impl FnMut(Line, &str)) {
        let framed = unwrap::after_bar(&row.text);
        let unframed = framed.unwrap_or(&row.text).trim_end();
        let (node, text) = self.split_node(unframed);
        let prefix = prefix::peel(text);
        let width = if framed.is_some() { unframed.len() } else { unframed.len().saturating_sub(row.last_wrap) };
        self.note_tool(text.trim_start(), &prefix, framed.is_some());

        let is_unmarked = node.is_none() && prefix.stamp.is_none();
        let node = node.or(row.node.as_deref().filter(|name| self.admit(name)));
        if self.continue_block(node, text)
            || (is_unmarked && self.continue_pending(node, text, width, framed.is_some()))
        {
            return;
        }
        let inherited_node =
            self.pending.as_ref().filter(|_| text.starts_with([' ', '\t'])).and_then(|line| line.node.clone());
        self.flush(emit);
        if prefix.from_omni && prefix.rest.is_empty() {
            self.lone_date = prefix.stamp;
            return;
        }
        let wrapping = match () {
            () if klog::opens_block(text.as_bytes()) => Wrapping::KlogBlock,
            () if prefix.from_kernel_buffer || prefix.from_talos => Wrapping::None,
            () if framed.is_some() => Wrapping::Framed,
            () if self.in_diagnostic && width <= 120 => Wrapping::Paragraph,
            () => Wrapping::None,
        };
        let (stamp, follows_reboot) = self.stamp(&prefix);
        // An export's time is when the line arrived, so the line's own is better if it has a date.
        let arrival = row.time.filter(|_| !matches!(own_time(text), Some(Stamp::Wall(_))));
        let stamp = arrival.map(Stamp::Wall).or(stamp);
        let node = node.map(str::to_owned).or(inherited_node);
        let text = without_pod_columns(text, &prefix);
        let text = if text.len() == row.text.len() { row.text } else { text.to_owned() };
        self.pending = Some(Pending { number: row.number, text, node, stamp, follows_reboot, wrapping, width });
    }

    fn flush(&mut self, emit: &mut impl FnMut(Line, &str)) {
        let Some(Pending { number, text, node, stamp, follows_reboot, .. }) = self.pending.take() else { return };
        let check = self.remarks.checks.observe(&text);
        emit(
            Line {
                number,
                text: text.as_bytes(),
                node: node.as_deref(),
                stamp,
                check,
                follows_reboot,
                ..Line::default()
            },
            &text,
        );
    }

    fn continue_block(&mut self, node: Option<&str>, text: &str) -> bool {
        let is_open = |pending: &&mut Pending| {
            pending.wrapping == Wrapping::KlogBlock && (node.is_none() || node == pending.node.as_deref())
        };
        let Some(pending) = self.pending.as_mut().filter(is_open) else { return false };
        // An empty line of the block has lost the space after its node.
        let text =
            if text.strip_suffix(':').is_some_and(|name| pending.node.as_deref() == Some(name)) { "" } else { text };
        let payload = super::without_pod_frame(text.as_bytes());
        let Some((part, goes_on)) = klog::continuation(pending.text.len(), payload) else { return false };
        let mut record = std::mem::take(&mut pending.text).into_bytes();
        klog::append(&mut record, part);
        pending.text = crate::text::lossy(&record).into_owned();
        pending.wrapping = if goes_on { Wrapping::KlogBlock } else { Wrapping::None };
        true
    }

    fn continue_pending(&mut self, node: Option<&str>, text: &str, width: usize, is_framed: bool) -> bool {
        let has_room = |pending: &&mut Pending| {
            pending.text.len() < MAX_JOINED_BYTES / 4 && (node.is_none() || node == pending.node.as_deref())
        };
        let Some(pending) = self.pending.as_mut().filter(has_room) else { return false };
        let continues = match pending.wrapping {
            Wrapping::Framed if !is_framed && (shape::starts_record(text) || shape::opens_message(text)) => false,
            Wrapping::Paragraph | Wrapping::Framed => unwrap::continues_paragraph(pending.width, text),
            Wrapping::None | Wrapping::KlogBlock => unwrap::continues_chain(&pending.text, text),
        };
        if continues {
            pending.text.extend([" ", text.trim_start()]);
            pending.width = width;
        }
        continues
    }

    /// Whether the name is, or still can become, one of the paste's nodes.
    fn admit(&mut self, name: &str) -> bool {
        self.nodes.contains(name) || (self.nodes.len() < MAX_NODES && self.nodes.insert(name.into()))
    }

    fn split_node<'a>(&mut self, line: &'a str) -> (Option<&'a str>, &'a str) {
        match node_prefix(line, |name| self.nodes.contains(name)) {
            Some((name, rest)) => (self.admit(name).then_some(name), rest),
            None => (None, line),
        }
    }

    /// The line's time, and whether the console's clock has just been reset.
    fn stamp(&mut self, prefix: &Prefix) -> (Option<Stamp>, bool) {
        let lone_date = self.lone_date.take();
        let Some(Stamp::Uptime(uptime)) = prefix.stamp else {
            return (prefix.stamp.or(lone_date), false);
        };
        let is_reset = order::is_reboot(self.uptime, uptime);
        if is_reset {
            self.earlier_boots = self.earlier_boots.saturating_add(self.uptime).min(Millis::MAX / 8);
        }
        self.uptime = uptime;
        (Some(Stamp::Uptime(self.earlier_boots + uptime)), is_reset)
    }

    fn note_tool(&mut self, text: &str, prefix: &Prefix, in_frame: bool) {
        let is_address = (text.starts_with("with ") && text.ends_with(','))
            || (text.starts_with("on ") && text.contains(".tf line "));
        self.in_diagnostic =
            is_address || (self.in_diagnostic && !["$", "```", "╵"].iter().any(|end| text.starts_with(end)));
        self.remarks.has_zoneless_times |= prefix.from_omni;
        if is_address || text == "╷" || (in_frame && text.starts_with("Error:")) || text.ends_with("s elapsed]") {
            self.remarks.tools.insert(Tool::Terraform);
        } else if text == "Diagnostics:" || text.trim_start_matches(['+', '~', ' ']).starts_with("talos:") {
            self.remarks.tools.insert(Tool::Pulumi);
        } else if prefix.from_omni || text.trim_start_matches(['$', ' ']).starts_with("omnictl ") {
            self.remarks.tools.insert(Tool::Omni);
        }
    }
}

/// `NODE: ` before a line. An address always is a node; a name is one when a log line follows it.
fn node_prefix(line: &str, is_known: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    let line = line.trim_start();
    // Most lines start with their time, which would be read as far as its end.
    if prefix::starts_with_time(line) {
        return None;
    }
    let end = line
        .bytes()
        .take(254)
        .position(|byte| !(byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b':')))?;
    let (name, rest) = (line[..end].strip_suffix(':')?, line[end..].strip_prefix(' ')?);
    let is_label = prefix::is_facility(name)
        || [
            "error", "err", "warning", "warn", "info", "fatal", "panic", "stderr", "stdout", "output", "log", "message",
        ]
        .contains(&name);
    let is_host = !is_label && !name.is_empty() && !name.contains(|c: char| c == ':' || c.is_ascii_uppercase());
    let is_stamped = |prefix: Prefix| prefix.stamp.is_some() && !prefix.rest.is_empty();
    let starts_log_line = || rest.starts_with("{\"") || rest.starts_with("time=") || is_stamped(prefix::peel(rest));
    (is_known(name) || name.parse::<IpAddr>().is_ok() || (is_host && starts_log_line())).then_some((name, rest))
}

pub fn starts_with_node(head: &[u8]) -> bool {
    let mut first_line = String::new();
    let head = &head[..head.len().min(200)];
    let _ends_early = std::io::Read::read_to_string(&mut crate::text::decoded(head), &mut first_line);
    node_prefix(&first_line, |_| false).is_some()
}

/// stern and kubetail put the pod and the container before each line.
fn without_pod_columns<'a>(text: &'a str, prefix: &Prefix) -> &'a str {
    let after_columns = || {
        let (pod, rest) = text.split_once(' ')?;
        let (_, rest) = rest.split_once(' ').filter(|_| pod.contains('-'))?;
        prefix::is_stamped(rest).then_some(rest)
    };
    prefix.stamp.is_none().then(after_columns).flatten().unwrap_or(text)
}
