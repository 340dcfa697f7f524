//! How a hand-in's time, and what it cost, are told.

use super::marks::is_late;
use crate::model::{
    Gradebook, Lateness, Mark, Points, Row, Site, TimeRecord, length_in_words, show_decimal,
    show_moment,
};

/// When it was handed in, by which record, and what follows from that.
pub fn remark(mark: &Mark) -> Option<String> {
    let Lateness { deadline, is_extended, submitted, late_by, penalty, .. } =
        mark.lateness.as_ref()?;
    let Some((time, record)) = submitted else {
        return Some(
            "The time of this hand-in is not known, so it loses nothing for lateness.".into(),
        );
    };
    let record = match record {
        TimeRecord::Teacher => "the teacher's record",
        TimeRecord::MoodleWorksheet => "Moodle's grading worksheet",
        TimeRecord::Roster => "the class list",
        TimeRecord::File => "the file's own time",
    };
    let when =
        late_by.map_or("in time for".into(), |late| format!("{} after", length_in_words(late)));
    let (time, deadline) = (show_moment(time), show_moment(deadline));
    let kind = if *is_extended { "extended deadline" } else { "deadline" };
    let earned =
        mark.computed_score().filter(|_| *penalty > 0.0 && mark.adjustment.score.is_none());
    let cost = earned.map(|it| {
        format!(
            " That takes {}% off the computed {}.",
            show_decimal(*penalty, 2),
            Points::text(Some(Points::new(it)))
        )
    });
    Some(format!(
        "Handed in at {time}, by {record}: {when} the {kind} of {deadline}.{}",
        cost.unwrap_or_default()
    ))
}

/// The latest of the row's times.
pub fn submitted(row: &Row) -> Option<String> {
    let times =
        row.marks.iter().filter_map(|mark| Some(&mark.lateness.as_ref()?.submitted.as_ref()?.0));
    times.max().map(show_moment)
}

/// Those who have a deadline, but no time to hold against it. Canvas says who was in time.
pub fn untimed(book: &Gradebook) -> Vec<&Row> {
    let is_untimed = |mark: &Mark| mark.lateness.as_ref().is_some_and(|it| it.submitted.is_none());
    let may_be_late = |row: &&Row| row.site != Some(Site::Canvas) || is_late(row);
    book.rows.iter().filter(|row| row.marks.iter().any(is_untimed)).filter(may_be_late).collect()
}

/// Those who are late by the deadline, but not by the site's own status.
pub fn disputed(book: &Gradebook) -> Vec<&Row> {
    let is_disputed = |mark: &Mark| mark.lateness.as_ref().is_some_and(|it| it.is_disputed);
    book.rows.iter().filter(|row| row.marks.iter().any(is_disputed)).collect()
}
