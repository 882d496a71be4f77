//! Reads what `build.rs` has made of `signatures/` and `data/`.

use std::io::{self, BufRead, BufReader};

use flate2::bufread::DeflateDecoder;

/// A table of `data/`, by its file's stem. Tests hold that each one loads.
macro_rules! table {
    ($name:literal) => {
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"))).unwrap_or_default()
    };
}

macro_rules! text {
    ($name:literal) => {
        $crate::embedded::inflated(include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".deflate")))
    };
}

pub(crate) use {table, text};

pub fn inflated(bytes: &[u8]) -> String {
    io::read_to_string(DeflateDecoder::new(bytes)).unwrap_or_default()
}

pub fn inflated_lines(bytes: &[u8]) -> impl Iterator<Item = String> {
    BufReader::with_capacity(1 << 15, DeflateDecoder::new(bytes)).lines().map_while(io::Result::ok)
}
