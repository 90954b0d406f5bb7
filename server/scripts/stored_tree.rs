//! A script's file as the tables keep it: an LZ4 block after its length. Most of the file is indentation, and each
//! compile writes all of it.

use anyhow::Context;
use lz4_flex::block::{compress_prepend_size, decompress_size_prepended};
use prose_lang::Script;

use crate::platform::error::{Error, Result};
use crate::platform::{LIGHT_BYTES, blocking_if};

#[derive(sqlx::Type)]
#[sqlx(transparent, no_pg_array)]
pub struct StoredTree(Vec<u8>);

impl StoredTree {
    pub fn of(file: &str) -> Self {
        Self(compress_prepend_size(file.as_bytes()))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn file(&self) -> Result<String> {
        let unpack = || anyhow::Ok(String::from_utf8(decompress_size_prepended(&self.0)?)?);
        Ok(blocking_if(self.size() > LIGHT_BYTES, unpack).context("a stored script is damaged")?)
    }

    /// `name` is for the error.
    pub fn parse(&self, name: &str) -> Result<Script> {
        let file = self.file()?;
        blocking_if(file.len() > LIGHT_BYTES, || Script::parse(&file)).map_err(Error::in_file(name))
    }
}
