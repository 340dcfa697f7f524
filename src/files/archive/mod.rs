//! Unpacks a zip, a tar or a 7z safely, and writes plain zips.
//!
//! Each format only lists its entries; the limits and the rules on paths are the same for all. The
//! whole list is checked first, so an archive that must be refused is refused before anything is
//! written. Links are made last, so that nothing is ever written through one.

mod entry;
mod format;
mod members;
mod names;
mod seven_zip;
mod stream;
#[cfg(test)]
mod tests;
mod unpacker;
mod zipped;

use std::io::{self, Seek, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::data;
use crate::model::{ByteSize, Data, Error};
pub use entry::Capacity;
use entry::{Entries, Entry, enclosed, too_large, unopened};
pub use format::{Format, has_archive_name, is_archive, without_tar};
use seven_zip::SevenZip;
use stream::Stream;
pub use unpacker::LeftOut;
use unpacker::Unpacker;
use zipped::Zip;

const PROBLEM_CAPACITY: Capacity = Capacity { entries: 200_000, size: ByteSize::mib(8 << 10) };

/// Unpacks a problem's `archive` into the empty folder `into`, keeping run bits, times and links
/// that stay inside. Refuses escaping paths, and more than 200,000 entries or 8 GiB.
pub fn unpack(archive: &Path, into: &Path) -> Result<LeftOut, Error> {
    unpack_within(archive, into, &mut { PROBLEM_CAPACITY })
}

/// As [`unpack`], with other limits. What the archive holds is taken off `capacity`, even if it
/// is refused: finding that out is work too.
pub fn unpack_within(
    archive: &Path,
    into: &Path,
    capacity: &mut Capacity,
) -> Result<LeftOut, Error> {
    if capacity.entries == 0 || capacity.size.bytes() == 0 {
        return Err(
            too_large(archive, "is past the limit, which others have used up".into()).into()
        );
    }
    let mut entries: Box<dyn Entries> = match Format::of(archive)? {
        Format::Zip => Box::new(Zip::open(archive, *capacity)?),
        Format::SevenZip => Box::new(SevenZip::open(archive)?),
        Format::Stream(compression) => Box::new(Stream::new(archive, compression, *capacity)),
        Format::Rar => return Err(unopened(archive, "rar").into()),
    };
    let size = capacity.size.bytes();
    if let Err(error) = inspect(archive, &mut *entries, capacity) {
        let left = size.saturating_sub(entries.decompressed_so_far());
        capacity.size = capacity.size.min(ByteSize::new(left));
        return Err(error);
    }
    let mut unpacker = Unpacker::new(archive, into);
    entries.read(&mut |entry, body| unpacker.add(entry, body))?;
    Ok(unpacker.finish()?)
}

/// Checks every entry, and takes it off `left`. One that does not fit leaves nothing.
fn inspect(archive: &Path, entries: &mut dyn Entries, left: &mut Capacity) -> Result<(), Error> {
    let whole = *left;
    entries.list(&mut |Entry { name, size, .. }| {
        enclosed(archive, name)?;
        let excess = match (left.entries.checked_sub(1), left.size.bytes().checked_sub(*size)) {
            (Some(entries), Some(size)) => {
                *left = Capacity { entries, size: ByteSize::new(size) };
                return Ok(());
            }
            (None, _) => format!("has more than the limit of {} entries", whole.entries),
            (_, None) => format!("unpacks to more than the limit of {}", whole.size),
        };
        *left = Capacity { entries: 0, size: ByteSize::new(0) };
        Err(too_large(archive, excess).into())
    })
}

/// A file to put in a zip.
pub struct ZipMember {
    pub path: String,
    pub contents: Data,
    pub is_executable: bool,
}

impl From<(String, Data)> for ZipMember {
    fn from((path, contents): (String, Data)) -> Self {
        Self { path, contents, is_executable: false }
    }
}

pub fn write_zip<To: Write + Seek>(
    to: To,
    files: impl IntoIterator<Item: Into<ZipMember>>,
) -> io::Result<To> {
    let mut zip = ZipWriter::new(to);
    for ZipMember { path, contents, is_executable } in files.into_iter().map(Into::into) {
        let options = SimpleFileOptions::default()
            .unix_permissions(if is_executable { 0o755 } else { 0o644 })
            .large_file(data::size(&contents)?.bytes() >= u64::from(u32::MAX));
        zip.start_file(path, options)?;
        data::copy(&contents, &mut zip)?;
    }
    Ok(zip.finish()?)
}
