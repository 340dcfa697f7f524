//! The gradebook and the grading pages.
