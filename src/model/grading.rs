//! A class's hand-ins and their marks.
