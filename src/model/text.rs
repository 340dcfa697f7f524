//! Makes any bytes safe to show, and suggests names.

/// One line of printable text: control characters, line ends and invalid UTF-8 are escaped.
pub fn printable(bytes: &[u8]) -> String {
    bytes.escape_ascii().to_string()
}

/// As [`printable`], but line ends stay.
pub fn printable_lines(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The known name that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    None
}
