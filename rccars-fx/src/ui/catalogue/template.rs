//! Keeps `po/rccars.pot` and the built-in translations in step with the workspace's sources.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{BUILT_IN, CONTEXT_END, po};

/// With this variable set, the test writes the template anew.
const UPDATE: &str = "RCCARS_UPDATE_TEMPLATE";
const CRATES: [&str; 2] = ["rccars-fx", "rccars-game"];
/// The game shows these files' errors. It words those with values in them itself.
const ERRORS: [&str; 3] = [
    "rccars-net/src/failure.rs",
    "rccars-net/src/transport/invite.rs",
    "rccars-sim/src/career/refusal.rs",
];
/// The built-in game's text table. Its own `msgid!` marks its texts.
const TABLE: &str = "rccars-demo/src/interface/texts.rs";
/// What begins a call, and the number of arguments before its text.
const CALLS: [(&str, usize); 4] = [("tr!(", 1), ("phrase!(", 0), ("msgid!(", 0), (".text(", 1)];
const HEADER: &str = r#"# The words of rccars. See "Languages" in docs/playing.md.
msgid ""
msgstr ""
"Project-Id-Version: rccars\n"
"Language: \n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"
"#;

/// One text of the template. It is spelt as in the Rust source, whose escapes a PO file shares.
#[derive(Default)]
struct Entry {
    context: Option<String>,
    text: String,
    plural: Option<String>,
    file: String,
}

impl Entry {
    fn key(&self) -> String {
        let text = self.text.replace("\\n", "\n").replace("\\\"", "\"");
        match &self.context {
            Some(context) => format!("{context}{CONTEXT_END}{text}"),
            None => text,
        }
    }

    fn spelling(&self, plural_forms: usize) -> String {
        let mut lines = vec![format!("\n#: {}", self.file)];
        if self.text.contains('{') {
            lines.push("#, python-brace-format".into());
        }
        lines.extend(
            self.context
                .iter()
                .map(|text| format!("msgctxt \"{text}\"")),
        );
        lines.push(format!("msgid \"{}\"", self.text));
        match &self.plural {
            Some(plural) => {
                lines.push(format!("msgid_plural \"{plural}\""));
                lines.extend((0..plural_forms).map(|form| format!("msgstr[{form}] \"\"")));
            }
            None => lines.push("msgstr \"\"".into()),
        }
        lines.join("\n") + "\n"
    }
}

/// The string literal that `code` begins with, and the code after it.
fn literal(code: &str) -> Option<(String, &str)> {
    let inside = code.trim_start().strip_prefix('"')?;
    let mut quotes = inside.match_indices('"').map(|(index, _)| index);
    let end = quotes.find(|&index| !inside[..index].ends_with('\\'))?;
    Some((inside[..end].to_owned(), inside[end + 1..].trim_start()))
}

/// The code after the argument that `code` begins with, unless that is the last or a literal.
fn after_argument(code: &str) -> Option<&str> {
    let mut depth = 0;
    for (index, character) in code.char_indices() {
        match character {
            ',' if depth == 0 => return Some(&code[index + 1..]),
            ')' | '"' if depth == 0 => return None,
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn entry_at(code: &str, arguments: usize) -> Option<Entry> {
    let code = (0..arguments).try_fold(code, |code, _| after_argument(code))?;
    let mut entry = Entry::default();
    let (first, rest) = literal(code)?;
    if let Some((text, _)) = rest.strip_prefix("=>").and_then(literal) {
        entry.context = Some(first);
        entry.text = text;
    } else {
        entry.text = first;
        entry.plural = rest
            .strip_prefix('|')
            .and_then(literal)
            .map(|(text, _)| text);
    }
    entry.text.contains(char::is_alphabetic).then_some(entry)
}

/// The source files below `path`, without those of tests.
fn sources(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else {
        return vec![path.to_owned()];
    };
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| {
        !["tests", "template"].contains(&&*path.file_stem().unwrap().to_string_lossy())
    });
    paths.sort();
    paths.iter().flat_map(|path| sources(path)).collect()
}

/// In the order of the sources, so that a translator sees each screen's words together.
fn extract(root: &Path) -> Vec<Entry> {
    let folders = CRATES.map(|name| root.join(name).join("src"));
    let others = ERRORS.iter().chain([&TABLE]).map(|file| root.join(file));
    let mut entries: Vec<Entry> = Vec::new();
    for path in folders.iter().flat_map(|path| sources(path)).chain(others) {
        let file = path
            .strip_prefix(root)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        let source = fs::read_to_string(&path).unwrap();
        let lines = source.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<_> = lines
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        let code = code.join("\n");
        let has_errors = ERRORS.contains(&&*file);
        let mut found = BTreeMap::new();
        for (call, arguments) in CALLS
            .into_iter()
            .chain(has_errors.then_some(("#[error(", 0)))
        {
            for (start, _) in code.match_indices(call) {
                let entry = entry_at(&code[start + call.len()..], arguments);
                let entry = entry.filter(|entry| !(has_errors && entry.text.contains('{')));
                found.extend(entry.map(|entry| (start, entry)));
            }
        }
        for mut entry in found.into_values() {
            entry.file.clone_from(&file);
            if entries.iter().all(|known| known.key() != entry.key()) {
                entries.push(entry);
            }
        }
    }
    entries
}

#[test]
fn the_template_and_the_translations_have_every_word_of_the_sources() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = extract(own.parent().unwrap());
    let template: String = entries.iter().map(|entry| entry.spelling(2)).collect();
    let template = HEADER.to_owned() + &template;
    let path = own.join("po/rccars.pot");
    if std::env::var_os(UPDATE).is_some() {
        fs::write(&path, &template).unwrap();
    }
    let mut faults = Vec::new();
    if !fs::read_to_string(path)
        .unwrap()
        .lines()
        .eq(template.lines())
    {
        faults.push(format!(
            "po/rccars.pot is stale. Run this test with {UPDATE}=1"
        ));
    }
    for (language, file) in BUILT_IN {
        let (mut catalogue, fault) = po::parse(file.as_bytes()).unwrap();
        faults.extend(fault.map(|fault| format!("{language}: {fault}")));
        let missing: String = entries
            .iter()
            .filter(|entry| catalogue.texts.remove(&entry.key()).is_none())
            .map(|entry| entry.spelling(3))
            .collect();
        if !missing.is_empty() {
            faults.push(format!("{language} lacks:\n{missing}"));
        }
        let unused = catalogue.texts.keys();
        faults.extend(unused.map(|key| format!("{language} has {key:?}, which nothing uses")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
