//! Contents of any size, each under its digest.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::FileExt;

use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};

use sqlx::{AnyConnection, query, query_scalar};

use super::change::{Change, SAVE};
use super::connection::Database;
use super::during::During;
use crate::files::digest_folder::DigestFolder;
use crate::files::workspace;
use crate::model::{Data, Digest, Fault, RunReport, Step};
use crate::server::runtime::blocking;

const PART_SIZE: usize = 1 << 20;
const READ: &str = "read a stored file";

impl Change {
    pub async fn put_blob(&mut self, bytes: &[u8]) -> Result<Digest, Fault> {
        let digest = Digest::of_bytes(bytes);
        for (part, range) in parts(bytes.len()) {
            put_part(&mut self.transaction, digest, part, &bytes[range]).await?;
        }
        Ok(digest)
    }
}

impl Database {
    pub async fn blob(&self, digest: Digest) -> Result<Vec<u8>, Fault> {
        self.intact_blob(digest).await?.ok_or_else(|| damaged(digest))
    }

    /// `None` if it is missing or damaged, which asking again would not mend.
    pub async fn intact_blob(&self, digest: Digest) -> Result<Option<Vec<u8>>, Fault> {
        let mut bytes = Vec::new();
        self.copy_blob(digest, &mut bytes).await?;
        Ok((Digest::of_bytes(&bytes) == digest).then_some(bytes))
    }

    pub async fn report(&self, digest: Digest) -> Result<RunReport, Fault> {
        serde_json::from_slice(&self.blob(digest).await?).step("read a stored report")
    }

    /// Unless the database has it. Each part is a transaction, so no submission waits for long.
    pub async fn upload(&self, folder: &DigestFolder, digest: Digest) -> Result<(), Fault> {
        let step = "store a problem's file";
        let count = query_scalar("SELECT COUNT(*) FROM blobs WHERE digest = $1 AND part = 0");
        let count: i64 =
            count.bind(digest.to_string()).fetch_one(&self.readers).during(step).await?;
        if count > 0 {
            return Ok(());
        }
        let file = File::open(folder.path(digest)).step(step)?;
        for (part, range) in parts(file.metadata().step(step)?.len() as usize) {
            let mut bytes = vec![0; range.len()];
            file.read_exact_at(&mut bytes, range.start as u64).step(step)?;
            put_part(&mut *self.writers.acquire().during(step).await?, digest, part, &bytes)
                .await?;
        }
        Ok(())
    }

    /// Unless the folder has it.
    pub async fn download(&self, folder: &DigestFolder, digest: Digest) -> Result<(), Fault> {
        let (searched, filled) = (folder.clone(), folder.clone());
        if blocking(move || searched.holds(digest)).await? {
            return Ok(());
        }
        let mut file = tempfile::tempfile_in(workspace::root()?).step(READ)?;
        self.copy_blob(digest, &mut file).await?;
        let copied = blocking(move || filled.put(&Data::Open(file.into()))).await??;
        if copied == digest { Ok(()) } else { Err(damaged(digest)) }
    }

    /// Up to any part that is missing or damaged.
    async fn copy_blob(&self, digest: Digest, to: &mut (impl Write + Send)) -> Result<(), Fault> {
        for part in 0_i64.. {
            let select = query_scalar("SELECT deflated FROM blobs WHERE digest = $1 AND part = $2");
            let found = select.bind(digest.to_string()).bind(part).fetch_optional(&self.readers);
            let deflated: Vec<u8> = found.during(READ).await?.unwrap_or_default();
            let mut bytes = Vec::new();
            let is_intact = DeflateDecoder::new(&deflated[..]).read_to_end(&mut bytes).is_ok();
            to.write_all(&bytes).step(READ)?;
            if !is_intact || bytes.len() < PART_SIZE {
                break;
            }
        }
        Ok(())
    }
}

/// Each with its bytes' places, the last first. Empty contents have one part.
fn parts(length: usize) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> {
    let parts = (0..length.div_ceil(PART_SIZE).max(1)).rev();
    parts.map(move |part| (part, part * PART_SIZE..length.min((part + 1) * PART_SIZE)))
}

async fn put_part(
    connection: &mut AnyConnection,
    digest: Digest,
    part: usize,
    bytes: &[u8],
) -> Result<(), Fault> {
    let mut deflated = Vec::new();
    DeflateEncoder::new(bytes, Compression::new(2)).read_to_end(&mut deflated).step(SAVE)?;
    let insert = query("INSERT INTO blobs VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
    let insert = insert.bind(digest.to_string()).bind(part as i64).bind(deflated);
    insert.execute(connection).during(SAVE).await.map(drop)
}

fn damaged(digest: Digest) -> Fault {
    Fault::new(READ, format!("{digest} is missing from the database, or damaged"))
}
