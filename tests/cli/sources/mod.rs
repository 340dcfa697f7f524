//! Judging source files.
