//! Running the binary, and reading what it says.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub type Files = Vec<(String, Vec<u8>)>;

pub fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// An invented bundle's entries.
pub fn bundle(name: &str) -> Files {
    let root = PathBuf::from(project(&format!("testdata/{name}")));
    let files = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let entry = |path: PathBuf| {
        (path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/"), std::fs::read(&path).unwrap())
    };
    files.filter(|path| path.is_file()).map(entry).collect()
}

/// Adds text to the first entry whose path ends so.
pub fn append(files: &mut Files, ending: &str, text: &str) {
    files.iter_mut().find(|(path, _)| path.ends_with(ending)).unwrap().1.extend(text.bytes());
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Exit 2, with a message that has each of the words.
    #[track_caller]
    pub fn refused(self, words: &[&str]) {
        assert_eq!(self.code, 2, "{}{}", self.stdout, self.stderr);
        words.iter().for_each(|word| assert!(self.stderr.contains(word), "no `{word}` in: {}", self.stderr));
    }
}

/// An empty working folder.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = std::fs::read_dir(self.0.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_talosdiag"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env_remove("COLUMNS")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.pipe(b"", arguments)
    }

    pub fn pipe(&self, stdin: &[u8], arguments: &[&str]) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A refusal closes the pipe early.
            scope.spawn(move || pipe.write_all(stdin));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

/// The unmasked report on one input.
#[track_caller]
pub fn report(content: impl AsRef<[u8]>) -> Value {
    report_with(content, &[])
}

#[track_caller]
pub fn report_with(content: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    Desk::new().put("input", content).run(&[&["input", "-f", "json", "--redact", "none"], flags].concat()).json()
}

pub fn rows<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

/// Each finding's id, subject, state, count and causes.
pub fn findings(report: &Value) -> Vec<String> {
    let line = |finding: &Value| {
        ["id", "subject", "state", "count", "caused_by"].map(|key| finding[key].to_string().replace('"', "")).join(" ")
    };
    rows(report, "findings").iter().map(line).collect()
}

#[track_caller]
pub fn finding<'a>(report: &'a Value, id: &str) -> &'a Value {
    rows(report, "findings")
        .iter()
        .find(|finding| finding["id"] == id)
        .unwrap_or_else(|| panic!("no {id} in {:?}", findings(report)))
}

#[track_caller]
pub fn assert_notice(report: &Value, words: &str) {
    assert!(report["notices"].to_string().contains(words), "no `{words}` in {}", report["notices"]);
}

/// With `UPDATE_SNAPSHOTS=1` it writes the file instead.
#[track_caller]
pub fn assert_current(path: &str, actual: &str) {
    let path = project(path);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        std::fs::write(&path, actual).unwrap();
    }
    let stored = std::fs::read_to_string(&path).unwrap_or_default();
    let difference = stored.lines().zip(actual.lines()).find(|(stored, actual)| stored != actual);
    assert!(stored == actual, "{path} is stale ({difference:?}); run UPDATE_SNAPSHOTS=1 cargo test, and read the diff");
}

/// Replaces text in each entry whose path ends so. It must be there.
#[track_caller]
pub fn edit(files: &mut Files, ending: &str, old: &str, new: &str) {
    let mut fitting = files.iter_mut().filter(|(path, _)| path.ends_with(ending)).peekable();
    assert!(fitting.peek().is_some(), "no {ending}");
    for (path, bytes) in fitting {
        let text = String::from_utf8(bytes.clone()).unwrap();
        assert!(text.contains(old), "no `{old}` in {path}");
        *bytes = text.replace(old, new).into_bytes();
    }
}

/// A resource's file in a bundle, from each document's id and the lines of its spec.
pub fn resource(node: &str, name: &str, documents: &[(&str, &str)]) -> Files {
    let document =
        |(id, spec): &(&str, &str)| format!("metadata:\n    id: {id}\nspec:\n    {}\n", spec.replace('\n', "\n    "));
    vec![(
        format!("{node}/resources/{name}.talos.dev.yaml"),
        documents.iter().map(document).collect::<Vec<_>>().join("---\n").into_bytes(),
    )]
}

/// The ids of the open findings of severity warning or worse, in their order.
pub fn problems(report: &Value) -> Vec<&str> {
    let is_problem = |finding: &&Value| {
        (finding["state"] == "active" || finding["state"] == "recurring") && finding["severity"] != "info"
    };
    rows(report, "findings").iter().filter(is_problem).map(|finding| finding["id"].as_str().unwrap()).collect()
}
