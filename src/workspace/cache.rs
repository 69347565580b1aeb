//! The cache on disk. It may be deleted, corrupted or shared with other processes at any time, so
//! every failure is only a miss.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Once};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

/// An entry this old is removed when another is written.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Another build of the program may read the same files differently.
static PROGRAM: LazyLock<String> = LazyLock::new(|| {
    let file = std::env::current_exe().and_then(|path| path.metadata()).ok();
    let stamp = file.map(|file| (file.len(), file.modified().ok()));
    format!("{} {stamp:?}", env!("CARGO_PKG_VERSION"))
});

/// It has one file for each source file: a line with a checksum, and a value in JSON.
pub(super) struct Cache {
    pub folder: Option<PathBuf>,
    pruned: Once,
}

impl Default for Cache {
    fn default() -> Self {
        // Unlike `dirs`, this honours the variable on every system.
        let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let base = named.filter(|folder| folder.is_absolute()).or_else(dirs::cache_dir);
        Self { folder: base.map(|base| base.join(env!("CARGO_PKG_NAME"))), pruned: Once::new() }
    }
}

impl Cache {
    /// `key` stands for everything that the value was made from.
    pub fn get<T: DeserializeOwned>(&self, source: &Path, key: u128) -> Option<T> {
        let entry = std::fs::read_to_string(self.entry(source)?).ok()?;
        let (stated, body) = entry.split_once('\n')?;
        (stated == checksum(key, body)).then(|| serde_json::from_str(body).ok())?
    }

    pub fn put(&self, source: &Path, key: u128, value: &impl Serialize) {
        let write = || {
            let (folder, body) = (self.folder.as_ref()?, serde_json::to_string(value).ok()?);
            std::fs::create_dir_all(folder).ok()?;
            self.pruned.call_once(|| prune(folder));
            // Only its owner can read such a file, and it appears whole or not at all.
            let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
            write!(file, "{}\n{body}", checksum(key, &body)).ok()?;
            file.persist(self.entry(source)?).ok()
        };
        write();
    }

    fn entry(&self, source: &Path) -> Option<PathBuf> {
        let name = xxh3_128(source.as_os_str().as_encoded_bytes());
        Some(self.folder.as_ref()?.join(format!("{name:032x}")))
    }
}

fn checksum(key: u128, body: &str) -> String {
    format!("{} {key:032x} {:032x}", *PROGRAM, xxh3_128(body.as_bytes()))
}

fn prune(folder: &Path) {
    let is_old = |time: SystemTime| time.elapsed().is_ok_and(|age| age > LIFETIME);
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.metadata().and_then(|it| it.modified()).is_ok_and(is_old) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}
