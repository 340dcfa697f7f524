//! Where a database is. Nothing here ever prints a password, nor a text that may hold one.

use std::path::{Path, PathBuf};
use std::{env, fmt};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use url::Url;

use crate::files::path::shown;
use crate::model::{Refusal, any_of};

/// In a data folder.
const FILE_NAME: &str = "contest.sqlite";
/// The driver passes over any other, so a slip in `sslmode` would silently cost the encryption.
const PARAMETERS: [&str; 12] = [
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
];

#[derive(Clone)]
pub enum DatabaseAddress {
    Sqlite(PathBuf),
    Postgres(Url),
}

impl DatabaseAddress {
    /// A PostgreSQL URL, a data folder, or an SQLite file. A new path is a file if it has an extension.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let text = text.trim();
        let scheme = text.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
        let path = match scheme.as_deref() {
            Some("postgres" | "postgresql") => return postgres_url(text).map(Self::Postgres),
            Some("sqlite") => {
                let rest = &text["sqlite:".len()..];
                Path::new(rest.strip_prefix("//").unwrap_or(rest))
            }
            _ if text.contains([':', '@', '=']) && !Path::new(text).exists() => Path::new(""),
            _ => Path::new(text),
        };
        if path.as_os_str().is_empty() {
            let help =
                "write postgres://USER@HOST/NAME, or the path of a data folder or an SQLite file";
            return Err(Refusal::new("that is not the address of a database", help));
        }
        let is_folder = path.is_dir() || (!path.exists() && path.extension().is_none());
        Ok(if is_folder { Self::in_folder(path) } else { Self::Sqlite(path.into()) })
    }

    pub fn in_folder(data: &Path) -> Self {
        Self::Sqlite(data.join(FILE_NAME))
    }

    /// What on this machine would give a program the contest.
    pub fn secrets(&self) -> Vec<PathBuf> {
        let mut paths = self.files();
        match self {
            Self::Sqlite(file) if file.ends_with(FILE_NAME) => {
                paths.extend(paths[0].parent().map(Path::to_owned));
            }
            Self::Sqlite(_) => {}
            Self::Postgres(url) => {
                paths.extend(env::home_dir().map(|home| home.join(".pgpass")));
                paths.extend(
                    ["PGPASSFILE", "PGSSLKEY"].iter().filter_map(env::var_os).map(PathBuf::from),
                );
                paths.extend(
                    url.query_pairs().filter(|it| it.0 == "sslkey").map(|it| PathBuf::from(&*it.1)),
                );
            }
        }
        paths
    }

    /// SQLite's file, and the two that it keeps beside that.
    pub fn files(&self) -> Vec<PathBuf> {
        let Self::Sqlite(file) = self else { return Vec::new() };
        let file = std::path::absolute(file).unwrap_or_else(|_| file.clone());
        let beside = |suffix: &str| {
            let mut name = file.clone().into_os_string();
            name.push(suffix);
            PathBuf::from(name)
        };
        ["", "-wal", "-shm"].map(beside).into()
    }

    /// Whether a certificate or a key is to be read from a file.
    pub(super) fn names_tls_file(&self) -> bool {
        let Self::Postgres(url) = self else { return false };
        ["sslrootcert", "sslcert", "sslkey"].iter().any(|name| {
            url.query_pairs().any(|(key, _)| key == *name)
                || env::var_os(format!("PG{}", name.to_uppercase())).is_some()
        })
    }

    pub(super) fn for_driver(&self) -> String {
        match self {
            Self::Postgres(url) => url.to_string(),
            Self::Sqlite(file) => {
                let path = percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
                format!("sqlite:{path}?mode=rw")
            }
        }
    }
}

fn postgres_url(text: &str) -> Result<Url, Refusal> {
    // Where a password holds `/`, `?` or `#`, a part of it would be taken for the host.
    let is_whole = |url: &Url| {
        let mut keys = url.query_pairs().map(|(key, _)| key);
        !url.cannot_be_a_base()
            && url.fragment().is_none()
            && !url.path().contains('@')
            && !keys.any(|key| key.contains('@'))
    };
    let url = Url::parse(text).ok().filter(is_whole).ok_or_else(|| {
        let help = "write postgres://USER@HOST:PORT/NAME, and put the password in PGPASSWORD";
        Refusal::new("the database's URL cannot be read", help)
    })?;
    if url.query_pairs().any(|(key, _)| !PARAMETERS.contains(&&*key)) {
        let help = format!("after `?` it may have {}", any_of(PARAMETERS));
        return Err(Refusal::new("the database's URL has an unknown parameter", help));
    }
    Ok(url)
}

impl fmt::Display for DatabaseAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(file) => f.write_str(&shown(file)),
            Self::Postgres(url) => {
                let mut bare = url.clone();
                // It fails only for a URL that has no place for a password.
                let _ = bare.set_password(None);
                bare.set_query(None);
                bare.fmt(f)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn said_of(text: &str) -> String {
        DatabaseAddress::parse(text).map_or_else(|it| it.in_full(), |it| it.to_string())
    }

    #[test]
    fn an_address_is_a_url_a_folder_or_a_file() {
        assert_eq!(
            said_of("postgres://ann:pw@db:5/cup?sslmode=require"),
            "postgres://ann@db:5/cup"
        );
        assert_eq!(said_of("new/folder"), "new/folder/contest.sqlite");
        assert_eq!(said_of("sqlite:///backups/at=9.db"), "/backups/at=9.db");
        assert!(said_of("postgres://db/cup?ssl_mode=require").contains("unknown parameter"));
    }

    #[test]
    fn a_database_that_is_not_made_yet_is_a_secret_all_the_same() {
        let secrets = DatabaseAddress::parse("/not/yet").unwrap().secrets();
        assert!(secrets.contains(&"/not/yet".into()), "{secrets:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_part_of_a_password_is_ever_shown(odd in "[/?#@:&=% ]{0,3}") {
            let password = format!("4711{odd}xyzzy");
            for text in [
                format!("postgres://ann:{password}@db/cup"),
                format!("postgres://db/cup?password={password}"),
                format!("postgress://ann:{password}@db/cup"),
                format!("ann:{password}@db/cup"),
                format!("host=db password={password}"),
            ] {
                let said = said_of(&text);
                prop_assert!(!said.contains("4711") && !said.contains("xyzzy"), "{text}: {said}");
            }
        }
    }
}
