//! Finds the tables in a text. Service states, the service list, mounts and the version summary need no header.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde_json::{Value, json};

use super::columns::Columns;
use super::document::{Document, Sink, Text};
use super::rows;
use crate::record::{Line, Stamp};
use crate::time::{self, Millis, SECOND};

const STATES: [&str; 9] =
    ["Initialized", "Starting", "Preparing", "Waiting", "Running", "Stopping", "Finished", "Failed", "Skipped"];
/// Talos keeps 64.
const MAX_EVENTS: usize = 256;
/// How far back a service's exits are counted.
const RECENT: Millis = 300 * SECOND;
const MAX_EVENT_BYTES: usize = 16 * 1024;

#[derive(Default)]
pub struct Tables {
    /// From a `NODE` row.
    node: Option<String>,
    service: Service,
    in_server_section: bool,
    /// Of the table whose header was seen last.
    columns: Option<Columns>,
}

/// A `.state` file, or `talosctl service NAME`.
#[derive(Default)]
struct Service {
    id: Option<(u64, String)>,
    state: Option<(u64, String)>,
    health: Option<(u64, String)>,
    /// Newest first, from `[State]: ` on.
    events: Vec<(u64, String)>,
    rows: Vec<(u64, String)>,
}

impl Tables {
    /// Passes on what is no table, and service events in the words and order of dmesg.
    pub fn push(&mut self, line: Line, text: &str, sink: &mut dyn Sink) {
        let content = text.trim();
        let (first, rest) = crate::text::first_word(content);
        let rest = rest.trim_start();
        if self.service_row(line.number, text, first, rest, sink) {
            return;
        }
        self.finish(sink);
        if let Some(header) = Columns::of_header(text) {
            self.columns = Some(header);
        } else if let Some(row) =
            self.columns.as_ref().and_then(|columns| rows::document(&columns.cells(text), line.number, text))
        {
            sink.document(row);
        } else if self.columns.is_some() && !text.contains("  ") && !text.contains('\t') {
            self.columns = None;
        }
        let mut document = |resource: &str, node: Option<&str>, value: Value| {
            sink.document(Document::row(resource, node, value, line.number, text))
        };
        match first {
            "Client:" | "Server:" => self.in_server_section = first == "Server:",
            "NODE" | "NODE:" if !rest.is_empty() && !rest.contains(' ') => self.node = Some(rest.into()),
            "Tag:" if self.in_server_section => {
                document("summary", self.node.as_deref().or(line.node), json!({ "tag": rest }))
            }
            _ if line.stamp.is_some() => {}
            _ => {
                if let Some((named, mount)) = mount_row(content) {
                    return document("mounts", named, mount);
                }
                if let Some(row) = ServiceRow::read(content) {
                    document("service", row.node, row.value());
                    return emit_event(sink, line.number, row.node, row.id, (row.state, row.event, row.age), content);
                }
            }
        }
        sink.line(line);
    }

    fn service_row(&mut self, number: u64, text: &str, first: &str, rest: &str, sink: &mut dyn Sink) -> bool {
        let is_word = || !rest.is_empty() && !rest.contains(' ');
        let event = if first == "EVENTS" { rest } else { text.trim() };
        let is_event = split_event(event).is_some();
        // Without a header or ages, nothing says that events run newest first.
        let is_listed = self.service.id.is_some() || first == "EVENTS" || event.ends_with(" ago)");
        if (first == "ID" && is_word()) || self.service.rows.len() >= MAX_EVENTS {
            self.finish(sink);
        }
        let service = &mut self.service;
        match first {
            "ID" if is_word() => service.id = Some((number, rest.into())),
            "STATE" if STATES.contains(&rest) => service.state = Some((number, rest.into())),
            "HEALTH" if is_word() => service.health = Some((number, rest.into())),
            "LAST" if rest.starts_with("HEALTH MESSAGE") && service.id.is_some() => {}
            _ if is_event => {
                service.events.push((number, event.into()));
                if !is_listed {
                    self.finish(sink);
                    return true;
                }
            }
            _ => match service.events.last_mut() {
                Some((_, unfinished))
                    if !unfinished.ends_with(" ago)")
                        && unfinished.len() < MAX_EVENT_BYTES
                        && !text.starts_with("```") =>
                {
                    unfinished.extend(["\n", text.trim()]);
                }
                _ => return false,
            },
        }
        service
            .rows
            .push((number, String::from_utf8_lossy(crate::text::whole_words(text.as_bytes(), MAX_EVENT_BYTES)).into()));
        true
    }

    pub fn finish(&mut self, sink: &mut dyn Sink) {
        if self.service.rows.is_empty() && self.service.events.is_empty() {
            return;
        }
        let service = std::mem::take(&mut self.service);
        let id = service.id.as_ref().map_or("", |(_, id)| id);
        for (number, text) in service.events.iter().rev() {
            if let Some(event) = split_event(text) {
                emit_event(sink, *number, self.node.as_deref(), id, event, text);
            }
        }
        if let Some(document) = service.document(self.node.clone()) {
            sink.document(document);
        }
    }
}

impl Service {
    fn document(&self, node: Option<String>) -> Option<Document> {
        let ((_, id), (_, state), (first_line, _)) = (self.id.as_ref()?, self.state.as_ref()?, self.rows.first()?);
        let newest = self.events.first();
        let (_, event, age) = newest.and_then(|(_, text)| split_event(text)).unwrap_or_default();
        let health = self.health.as_ref().map_or("?", |(_, health)| health);
        let is_recent_exit = |(_, text): &&(u64, String)| {
            split_event(text).is_some_and(|(_, message, age)| {
                message.contains("going to restart") && age.is_none_or(|age| age < RECENT)
            })
        };
        let exits = || self.events.iter().filter(is_recent_exit);
        let rows = [
            ("/exit", exits().next()),
            ("/id", self.id.as_ref()),
            ("/state", self.state.as_ref()),
            ("/health", self.health.as_ref()),
            ("/event", newest),
            ("/seconds", newest),
        ];
        let place = |(number, text): &(u64, String)| {
            let first = self.rows.iter().position(|(row, _)| row == number).unwrap_or(0);
            (first, first + text.matches('\n').count())
        };
        let places = rows.into_iter().filter_map(|(pointer, row)| Some((pointer.into(), place(row?)))).collect();
        let text = self.rows.iter().map(|(_, row)| row.as_str()).collect::<Vec<_>>().join("\n");
        let mut value = ServiceRow { node: None, id, state, health, age, event }.value();
        value["exits"] = exits().count().into();
        value["exit"] = exits().next().and_then(|(_, text)| split_event(text)).map(|(_, message, _)| message).into();
        Some(Document { resource: "service".into(), node, value, text: Text::table(*first_line, text, places) })
    }
}

/// A state, a message and an age.
type Event<'a> = (&'a str, &'a str, Option<Millis>);

/// `[Running]: Health check successful (23h4m26s ago)`
fn split_event(text: &str) -> Option<Event<'_>> {
    let (state, rest) = text.strip_prefix('[')?.split_once("]: ").filter(|(state, _)| STATES.contains(state))?;
    let aged = rest.strip_suffix(" ago)").and_then(|rest| rest.rsplit_once('('));
    Some(match aged.and_then(|(message, age)| Some((message, time::duration(age)?))) {
        Some((message, age)) => (state, message.trim_end(), Some(age)),
        None => (state, rest, None),
    })
}

fn emit_event(
    sink: &mut dyn Sink,
    number: u64,
    node: Option<&str>,
    id: &str,
    (state, message, age): Event,
    quote: &str,
) {
    let text = format!("[talos] service[{id}]({state}): {}", message.replace('\n', " "));
    sink.line(Line {
        number,
        text: text.as_bytes(),
        quote: Some(quote),
        node,
        stamp: age.map(|age| Stamp::Age(-age)),
        ..Line::default()
    });
}

struct ServiceRow<'a> {
    node: Option<&'a str>,
    id: &'a str,
    state: &'a str,
    health: &'a str,
    age: Option<Millis>,
    event: &'a str,
}

impl<'a> ServiceRow<'a> {
    /// Needs no header, since people leave it out.
    fn read(row: &'a str) -> Option<Self> {
        static AGO: LazyLock<Finder> = LazyLock::new(|| Finder::new(" ago"));
        let event = &row[AGO.find(row.as_bytes())? + AGO.needle().len()..];
        let words: Vec<&str> = row.split_ascii_whitespace().take(5).collect();
        let at = words.iter().take(3).position(|word| STATES.contains(word)).filter(|at| *at > 0)?;
        let health = words.get(at + 1).filter(|health| ["OK", "Fail", "?"].contains(health))?;
        let age = words.get(at + 2).and_then(|age| time::duration(age));
        Some(Self {
            node: (at == 2).then(|| words[0]),
            id: words[at - 1],
            state: words[at],
            health,
            age,
            event: event.trim(),
        })
    }

    fn value(&self) -> Value {
        let seconds = self.age.map(|age| age / SECOND);
        json!({ "id": self.id, "state": self.state, "health": self.health, "event": self.event, "seconds": seconds })
    }
}

/// `[NODE] FILESYSTEM SIZE USED AVAILABLE PERCENT% PATH`
fn mount_row(row: &str) -> Option<(Option<&str>, Value)> {
    let (columns, path) = row.split_at(crate::text::find(row.as_bytes(), b"% ")?);
    let mut words = columns.split_ascii_whitespace().rev();
    let mut number = || words.next()?.parse::<f64>().ok();
    let (percent, available, used, size) = (number()?, number()?, number()?, number()?);
    let (filesystem, node, path) = (words.next()?, words.next(), path[1..].trim());
    let value = json!({ "filesystem": filesystem, "size": size, "used": used, "available": available, "percent": percent, "path": path });
    path.starts_with('/').then_some((node, value))
}
