//! `verify`, `gen` and `check` on problems that are not built in.
