//! A grading folder's saved results.
