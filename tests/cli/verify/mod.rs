//! `judge verify`, `check` and `gen`.
