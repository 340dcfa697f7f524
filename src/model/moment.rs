//! Moments and lengths of time in a contest.

use std::ops::{Add, Sub};
use std::time::Duration;

use jiff::{Span, SpanRelativeTo, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::counted;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
pub const LONGEST_CONTEST: Duration = Duration::from_secs(3650 * DAY);

/// In milliseconds since 1970, UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment(pub i64);

impl Moment {
    pub fn now() -> Self {
        Self(Timestamp::now().as_millisecond())
    }

    /// Zero if `earlier` is later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis((self.0 - earlier.0).max(0) as u64)
    }

    /// Such as `2027-01-09T09:00:00.000Z`.
    pub fn iso(self) -> String {
        self.format("%Y-%m-%dT%H:%M:%S%.3fZ")
    }

    /// Such as `2027-01-09 09:00:00 UTC`.
    pub fn shown(self) -> String {
        self.format("%Y-%m-%d %H:%M:%S UTC")
    }

    pub fn format(self, form: &str) -> String {
        Timestamp::from_millisecond(self.0).unwrap_or_default().strftime(form).to_string()
    }
}

impl From<ZonedDateTime> for Moment {
    fn from(time: ZonedDateTime) -> Self {
        Self(time.timestamp().as_millisecond())
    }
}

impl Add<Duration> for Moment {
    type Output = Self;

    fn add(self, length: Duration) -> Self {
        Self(self.0 + length.as_millis() as i64)
    }
}

impl Sub<Duration> for Moment {
    type Output = Self;

    fn sub(self, length: Duration) -> Self {
        Self(self.0 - length.as_millis() as i64)
    }
}

/// `2h`, `1h 30m`, `14 days` or `2:30:00`. A day is 24 hours.
pub fn read_length(text: &str) -> Result<Duration, String> {
    let span = text.trim().to_lowercase().parse::<Span>().ok();
    let length = span.and_then(|it| it.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
    match length.and_then(|length| Duration::try_from(length).ok()) {
        Some(length) if length <= LONGEST_CONTEST => Ok(length),
        Some(_) => Err("it is past the limit of 3650 days; write a shorter one".into()),
        None => Err("it is no length of time; write one such as `2h`, `1h30m` or `14d`".into()),
    }
}

/// As a clock shows it: `1:05:09`, or `3 d 1:05:09`.
pub fn show_length(length: Duration) -> String {
    let seconds = length.as_secs();
    let days = if seconds >= DAY { format!("{} d ", seconds / DAY) } else { String::new() };
    format!("{days}{}:{:02}:{:02}", seconds % DAY / HOUR, seconds % HOUR / MINUTE, seconds % MINUTE)
}

/// In its two largest units: `2 days 3 hours`.
pub fn length_in_words(length: Duration) -> String {
    let seconds = length.as_secs();
    let units = [
        (seconds / DAY, "day"),
        (seconds % DAY / HOUR, "hour"),
        (seconds % HOUR / MINUTE, "minute"),
        (seconds % MINUTE, "second"),
    ];
    let largest = units.into_iter().skip_while(|it| it.0 == 0).take(2).filter(|it| it.0 > 0);
    let words = Vec::from_iter(largest.map(|(count, unit)| counted(count as usize, unit)));
    if words.is_empty() { "no time".into() } else { words.join(" ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_needs_its_unit() {
        for text in ["90m", "1h30m", "1H 30M", "1.5h", "1:30:00", " 90 minutes "] {
            assert_eq!(read_length(text).map(show_length).as_deref(), Ok("1:30:00"), "{text}");
        }
        assert_eq!(read_length("2w").map(show_length).as_deref(), Ok("14 d 0:00:00"));
        for text in ["", "90", "-1h", "1 month", "4000d"] {
            assert!(read_length(text).is_err(), "{text}");
        }
    }
}
