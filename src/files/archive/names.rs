//! A zip says whether a name is UTF-8, but not what it is otherwise.

use encoding_rs::GBK;
use zip::read::ZipFileEntry;

const UTF8_FLAG: u16 = 1 << 11;

/// The encoding of the names that are not marked as UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charset {
    /// Chinese Windows.
    Gbk,
    /// UTF-8 where that fits, else the format's own code page 437.
    Standard,
}

impl Charset {
    pub fn decode(self, entry: &ZipFileEntry) -> String {
        let raw = entry.name_raw();
        // Short GBK names are often valid UTF-8 by chance, but only as two-byte characters.
        let is_utf8 = str::from_utf8(raw).is_ok_and(|name| {
            entry.flags().as_u16() & UTF8_FLAG != 0 || name.chars().any(|c| c.len_utf8() > 2)
        });
        let chinese = (self == Self::Gbk && !is_utf8)
            .then(|| GBK.decode_without_bom_handling_and_without_replacement(raw));
        chinese
            .flatten()
            .or_else(|| entry.name().ok())
            .unwrap_or_else(|| String::from_utf8_lossy(raw))
            .into_owned()
    }
}

/// Weighs all of a zip's names, since one alone is too short to tell by.
#[derive(Default)]
pub struct Survey {
    paired: u64,
    lone: u64,
}

impl Survey {
    pub fn add(&mut self, entry: &ZipFileEntry) {
        let raw = entry.name_raw();
        if str::from_utf8(raw).is_ok() {
            return;
        }
        // A Chinese character is mostly two high bytes; an accent stands alone among ASCII letters.
        for run in raw.split(u8::is_ascii) {
            self.paired += run.len() as u64 / 2 * 2;
            self.lone += run.len() as u64 % 2;
        }
    }

    pub fn charset(&self) -> Charset {
        if self.paired > self.lone { Charset::Gbk } else { Charset::Standard }
    }
}
