//! Private keys, and the age encryption that talosctl 1.14 and Omni 1.10 put around a bundle.

use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use age::armor::ArmoredReader;
use age::secrecy::SecretString;
use age::{DecryptError, Decryptor, IdentityFile, ssh};

use crate::error::{Error, Result};

const NO_KEY: &str = "By default talosctl and Omni encrypt to Sidero Labs' keys only, so not even you can read it. \
    Collect it again with `talosctl support --no-encryption` or `omnictl support --no-encryption`, or give either one \
    `--encryption-recipients YOUR_PUBLIC_KEY` and pass the private key to --identity";

/// Asks the user for the passphrase of the named key.
pub type AskPassphrase<'a> = &'a dyn Fn(&Path) -> std::io::Result<String>;

type Identity = Box<dyn age::Identity + Send + Sync>;

#[derive(Default)]
pub struct Identities(Vec<Identity>);

impl Identities {
    pub fn load(paths: &[PathBuf], ask: AskPassphrase) -> Result<Self> {
        let load = |path: &PathBuf| load_file(path, ask).map_err(|cause| Error::about(path.display(), cause));
        Ok(Self(paths.iter().map(load).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()))
    }

    /// From the bytes of a key file, where there is nobody to ask for the passphrase.
    #[cfg(target_arch = "wasm32")]
    pub fn of_key(key: &[u8], passphrase: &str) -> Result<Self> {
        let given = || match passphrase {
            "" => Err("the key has a passphrase; enter that too".into()),
            _ => Ok(SecretString::from(passphrase)),
        };
        read_key(key, given).map(Self).map_err(Error::new)
    }

    /// The error fits after the file's name.
    pub(super) fn decrypt<'a>(&self, encrypted: &'a mut dyn Read) -> std::result::Result<impl Read + use<'a>, String> {
        let keys = self.0.iter().map(|key| key.as_ref() as &dyn age::Identity);
        let opened = Decryptor::new_buffered(ArmoredReader::new(encrypted)).and_then(|file| file.decrypt(keys));
        opened.map_err(|error| match error {
            DecryptError::NoMatchingKeys if self.0.is_empty() => format!("is encrypted with age. {NO_KEY}"),
            DecryptError::NoMatchingKeys => format!("is encrypted with age, and no --identity fits it. {NO_KEY}"),
            other => format!("is an age file that is cut off or damaged in its header ({other})"),
        })
    }
}

fn load_file(path: &Path, ask: AskPassphrase) -> std::result::Result<Vec<Identity>, String> {
    let passphrase = || {
        let typed = ask(path).map_err(|_| "the key has a passphrase, and there is no terminal to ask on")?;
        Ok(SecretString::from(typed))
    };
    read_key(std::fs::File::open(path).map_err(unreadable)?, passphrase)
}

fn unreadable(error: std::io::Error) -> String {
    format!("the key cannot be read: {error}")
}

fn read_key(
    source: impl Read,
    passphrase: impl Fn() -> std::result::Result<SecretString, String>,
) -> std::result::Result<Vec<Identity>, String> {
    let mut key = Vec::new();
    crate::text::decoded(source).read_to_end(&mut key).map_err(unreadable)?;
    let wrong_passphrase = |_| "the passphrase is wrong".to_owned();
    match ssh::Identity::from_buffer(key.as_slice(), None) {
        Ok(ssh::Identity::Encrypted(locked)) => {
            return Ok(vec![Box::new(ssh::Identity::from(locked.decrypt(passphrase()?).map_err(wrong_passphrase)?))]);
        }
        Ok(ssh::Identity::Unsupported(_)) => {
            return Err("age takes only ssh-ed25519 and ssh-rsa keys in OpenSSH format".into());
        }
        Ok(open) => return Ok(vec![Box::new(open)]),
        Err(_) => {}
    }
    let file = match Decryptor::new_buffered(ArmoredReader::new(key.as_slice())) {
        Ok(locked) => {
            let secret = age::scrypt::Identity::new(passphrase()?);
            let plain = locked.decrypt(std::iter::once(&secret as &dyn age::Identity)).map_err(wrong_passphrase)?;
            IdentityFile::from_buffer(BufReader::new(plain))
        }
        Err(_) => IdentityFile::from_buffer(key.as_slice()),
    };
    let not_a_key = "this is no age or SSH private key; --identity needs the private half, not the .pub file";
    file.ok().and_then(|file| file.into_identities().ok()).ok_or_else(|| not_a_key.into())
}
