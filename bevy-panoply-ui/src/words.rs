//! Numbers, times and refusals, as a player reads them.

use std::fmt::Display;

use bevy_panoply::CommandError;
use bevy_panoply::panoply::{DealError, Remaining};

/// With at most two decimals, and no trailing zeros.
pub(crate) fn number(value: f64) -> String {
    match format!("{value:.2}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        digits => digits.into(),
    }
}

pub(crate) fn signed(value: f64) -> String {
    format!("{}{}", if value < 0.0 { "" } else { "+" }, number(value))
}

/// Short enough for an icon. It is rounded up, so that nothing reads 0 while it lasts.
pub(crate) fn time(remaining: Remaining) -> String {
    match remaining {
        Remaining::Finite(time) => match time.as_secs_f64() {
            seconds if seconds <= 2.0 => format!("{:.1}", (seconds * 10.0).ceil() / 10.0),
            seconds if seconds <= 99.0 => format!("{}s", seconds.ceil()),
            seconds if seconds <= 99.0 * 60.0 => format!("{}m", (seconds / 60.0).ceil()),
            seconds => format!("{}h", (seconds / 3600.0).ceil()),
        },
        Remaining::Events(events) => events.to_string(),
        _ => String::new(),
    }
}

/// A count, unless it is 1.
pub(crate) fn several(count: u32) -> String {
    if count == 1 { String::new() } else { count.to_string() }
}

/// Without the ids and slot numbers that a programmer is told.
pub(crate) fn refusal(error: &CommandError) -> String {
    match error {
        _ if error.reason() == "requirements" => "Its requirements are not met".into(),
        CommandError::Transaction(error) | CommandError::Deal(DealError::Refused(error)) => {
            sentence(error.refusal())
        }
        error => sentence(error),
    }
}

fn sentence(words: impl Display) -> String {
    let mut words = words.to_string().replace('`', "");
    words.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    words
}
