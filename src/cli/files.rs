//! Reads programs, builds, ladders and tables as people save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use oddsmith_engine::{Diagnostic, Result, Source};
use same_file::Handle;

const LONGEST: u64 = Source::LONGEST as u64;
const LONGEST_TABLE: u64 = oddsmith_games::data::LARGEST as u64;

/// The files that this command has read.
static READ: Mutex<Vec<Handle>> = Mutex::new(Vec::new());

/// Whether `path` is one of this command's inputs, under whatever name.
pub fn was_read(path: &Path) -> bool {
    let read = READ.lock().unwrap_or_else(PoisonError::into_inner);
    path.is_file() && Handle::from_path(path).is_ok_and(|file| read.contains(&file))
}

fn is_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if is_input(path) { "standard input".into() } else { path.display().to_string() }
}

/// `ending` is the usual one for such a file, which the user may have left out.
pub fn read(path: &Path, ending: &str) -> Result<String> {
    let name = name(path);
    let bytes = first_bytes(path, LONGEST).map_err(|cause| unreadable(path, ending, &cause))?;
    if bytes.len() as u64 > LONGEST {
        return Err(Diagnostic::limit(format!(
            "`{name}` is over 1 MB, the limit for a program, a build or a ladder"
        )));
    }
    decode(&bytes).ok_or_else(|| {
        Diagnostic::error(format!("`{name}` is not text in UTF-8 or UTF-16")).hint("save it as UTF-8")
    })
}

pub fn read_table(path: &Path) -> Result<Vec<u8>> {
    let bytes = first_bytes(path, LONGEST_TABLE).map_err(|cause| unreadable(path, "csv", &cause))?;
    if bytes.len() as u64 > LONGEST_TABLE {
        return Err(Diagnostic::limit(format!("`{}` is over 50 MB, the limit for a table", name(path))));
    }
    Ok(bytes)
}

/// Stops one byte past the limit, because a device or a pipe may have no end.
fn first_bytes(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if is_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let handle =
        is_input(path).then(Handle::stdin).or_else(|| path.is_file().then(|| Handle::from_path(path)));
    READ.lock().unwrap_or_else(PoisonError::into_inner).extend(handle.and_then(io::Result::ok));
    let mut bytes = Vec::new();
    source.take(most + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(path: &Path, ending: &str, cause: &io::Error) -> Diagnostic {
    let name = name(path);
    if path.is_dir() {
        return Diagnostic::error(format!("`{name}` is a folder, not a file"));
    }
    if cause.kind() != io::ErrorKind::NotFound {
        return Diagnostic::error(format!("cannot read `{name}`: {cause}"));
    }
    let error = Diagnostic::error(format!("there is no file `{name}`"));
    let with_ending = path.with_extension(ending);
    if with_ending.is_file() {
        error.hint(format!("did you mean `{}`?", with_ending.display()))
    } else if path.extension().is_none() && ending == "odds" {
        error.hint(format!("if that is itself the program, leave out `run`: oddsmith '{name}'"))
    } else {
        error
    }
}

fn decode(bytes: &[u8]) -> Option<String> {
    // Without a mark, UTF-16 shows by the zero byte of a first character that is ASCII.
    let unmarked = match bytes {
        [1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((unmarked, 0));
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]).map(Into::into)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn marks_and_utf16_are_understood() {
        for text in ["2к6", "\u{feff}2к6"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).as_deref(), Some("2к6"));
            }
        }
        assert_eq!(decode(b"2\xea6"), None);
    }
}
