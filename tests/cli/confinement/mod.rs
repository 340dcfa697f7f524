//! What each tier stops, and what is measured.
