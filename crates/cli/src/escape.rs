//! Other people's bytes, made harmless for a terminal.

use std::fmt::Display;
use std::io::Write;

use crate::system::Standard;

/// Writes a line on standard error. If that is closed, the command goes on without it.
pub(crate) fn note(line: impl Display) {
    let _ = Standard::Error.write_all(escape_lines(format!("{line}\n").as_bytes()).as_bytes());
}

/// Spells out control and format characters, and bytes that are not UTF-8. Combining marks stay.
pub(crate) fn escape(bytes: &[u8]) -> String {
    const KEPT: [char; 4] = ['"', '\'', '\\', '\t'];
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for piece in chunk.valid().split_inclusive(KEPT) {
            let (run, kept) = piece.split_at(piece.trim_end_matches(KEPT).len());
            text.extend(run.escape_debug().chain(kept.chars()));
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// As [`escape`], but line ends stay line ends.
pub(crate) fn escape_lines(bytes: &[u8]) -> String {
    let lines = bytes.split(|&byte| byte == b'\n');
    let lines = lines.map(|line| escape(line.strip_suffix(b"\r").unwrap_or(line)));
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelt_out() {
        let hostile = "é \"a\"\x1b[2J\r\u{9b}\u{202e}\r\nb\n".bytes().chain([0xff]);
        let hostile: Vec<u8> = hostile.collect();
        assert_eq!(escape_lines(&hostile), "é \"a\"\\u{1b}[2J\\r\\u{9b}\\u{202e}\nb\n\\xff");
        assert_eq!(escape(b"a\r\nb"), "a\\r\\nb");
        assert_eq!(escape("e\u{301}\t'कुंजी'".as_bytes()), "e\u{301}\t'कुंजी'");
    }
}
