//! `talosdiag cat`.

use std::io::Write;

use super::arguments::Cat;
use super::{lookup, output};
use crate::diagnose::file::File;
use crate::error::{Error, Result};
use crate::input::{Entry, Kind};
use crate::redact::{Masker, masked_entry};
use crate::render;
use crate::secret::View;
use crate::text::{self, STAND_IN_PREFIX, inert, inert_line};

pub fn run(arguments: &Cat) -> Result<()> {
    let place = arguments.place.as_deref().unwrap_or_default().replace('\\', "/");
    let (path, line) = place
        .rsplit_once(':')
        .and_then(|(path, line)| Some((path, Some(line.parse::<u64>().ok()?))))
        .unwrap_or((&place, None));
    // A report may have masked the node's name, and numbers its stand-ins in its own way.
    let path =
        path.split_once('/').filter(|(node, _)| node.starts_with(STAND_IN_PREFIX)).map_or(path, |(_, rest)| rest);
    let fits = |entry: &Entry| match path {
        "" => entry.kind == Kind::Loose,
        _ => entry.path.strip_suffix(path).is_some_and(|folders| folders.is_empty() || folders.ends_with('/')),
    };
    lookup::with_input(
        &arguments.input,
        &arguments.node,
        &arguments.reading,
        &fits,
        |dossier, selection, mut masker| {
            let files: Vec<&File> =
                dossier.files.iter().filter(|file| selection.has_node(dossier.nodes.of(file, None))).collect();
            let mut paths: Vec<String> = files.iter().map(|file| file.entry.path.clone()).collect();
            masker.mask_all(&mut paths);
            let wanted: Vec<_> = files.iter().zip(&paths).filter(|(file, _)| fits(file.entry)).collect();
            if path.is_empty() && (files.len() > 1 || wanted.is_empty()) {
                let rows = files.iter().zip(&paths).map(|(file, path)| vec![path.clone(), text::bytes(file.bytes)]);
                return output::to_stdout(|out| {
                    render::table(
                        &[vec!["PATH".into(), "SIZE".into()]].into_iter().chain(rows).collect::<Vec<_>>(),
                        out,
                    )
                });
            }
            if wanted.is_empty() {
                return Err(Error::new(format!(
                    "the input has no entry `{path}`{}",
                    text::suggestion(path, paths.iter().map(String::as_str))
                )));
            }
            let texts = wanted
                .iter()
                .map(|(file, path)| Ok((*path, masked(file, &mut masker)?)))
                .collect::<Result<Vec<_>>>()?;
            let longest = texts.iter().map(|(_, text)| text.lines().count() as u64).max().unwrap_or(0);
            if let Some(line) = line.filter(|line| !(1..=longest).contains(line)) {
                return Err(Error::new(format!("`{path}` has {}, so no line {line}", text::counted(longest, "line"))));
            }
            output::to_stdout(|out| {
                texts.iter().try_for_each(|(path, text)| {
                    if texts.len() > 1 {
                        writeln!(out, "==> {} <==", inert_line(path))?;
                    }
                    write_lines(text, line, arguments.context, out)
                })
            })
        },
    )
}

fn masked(file: &File, masker: &mut Masker) -> Result<String> {
    let mut bytes = Vec::new();
    masked_entry(file.entry, &mut file.scanned.bytes.as_deref().unwrap_or_default(), masker, &mut bytes)
        .map_err(|error| Error::about(&file.entry.path, error))?;
    let text = text::lossy(&bytes);
    Ok(View::colourless(&text).text.replace("\r\n", "\n").replace('\r', if text.contains('\n') { "\r" } else { "\n" }))
}

fn write_lines(text: &str, wanted: Option<u64>, context: u64, out: &mut dyn Write) -> std::io::Result<()> {
    (1..).zip(text.lines()).try_for_each(|(number, line): (u64, &str)| match wanted {
        None => writeln!(out, "{}", inert(line)),
        Some(wanted) if wanted.abs_diff(number) <= context => {
            writeln!(out, "{}{number:>6}  {}", if number == wanted { '>' } else { ' ' }, inert(line))
        }
        Some(_) => Ok(()),
    })
}
