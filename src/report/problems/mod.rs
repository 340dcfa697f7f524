//! Describes problems, for `list` and `show`.

mod checking;
mod json;
mod page;
mod terminal;

pub use json::{list_json, show_json};
pub use page::{MATH_STYLE_SHEET, page, part_of_page};
pub use terminal::{cases, examples, list, show};
