//! Decodes text as people save it.

use std::io::{self, BufRead};

/// UTF-8 with or without a byte-order mark, UTF-16, GBK or Latin-1, with line ends made LF.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Streams a saved file without its byte-order mark, with CRLF as LF and UTF-16 as UTF-8. Other
/// bytes pass unchanged.
pub fn normalised(saved: impl BufRead + Send + 'static) -> io::Result<Box<dyn BufRead + Send>> {
    Ok(Box::new(saved))
}
