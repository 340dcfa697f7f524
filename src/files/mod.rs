//! Reads files as people save them, opens archives safely, and writes atomically.

pub mod archive;
pub mod atomic;
pub mod cache;
pub mod clutter;
pub mod data;
pub mod digest_folder;
pub mod path;
pub mod table;
pub mod text;
pub mod unchanged;
pub mod workspace;
