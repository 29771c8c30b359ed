//! Text for people. It is always in colour: whoever prints it strips that where it is unwanted.

mod changes;
mod explain;
mod grid;
mod pile;
mod show;
mod table;
mod text;
mod tooltip;
mod why;

pub(crate) use changes::Snapshot;
pub(crate) use explain::explain;
use panoply::command::Value;
use panoply::{
    AbilityId, AbilitySpec, ActiveEffect, ActorView, EffectId, Realm, Remaining, Suppression,
};
pub(crate) use pile::stats;
pub(crate) use show::show;
pub(crate) use table::Table;
use text::list;
pub(crate) use text::{Text, line, paint};
pub(crate) use tooltip::{describe, try_on};
pub(crate) use why::why;

use crate::scenario::answer::Answer;

pub(crate) mod style {
    use anstyle::{AnsiColor, Style};

    pub(crate) const STRONG: Style = Style::new().bold();
    pub(crate) const FAINT: Style = Style::new().dimmed();
    pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
    pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
    pub(crate) const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
    pub(crate) const MARGIN: Style = AnsiColor::BrightBlue.on_default().bold();
}

/// A line that adds to a failure.
pub(crate) fn note(text: &str) -> String {
    format!("  {} {}", paint(style::STRONG, "note:"), line(text))
}

/// `1 pile`, `2 piles`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number to six decimals, which hides the noise of binary fractions.
fn number(value: f64) -> String {
    Answer::Number(format!("{value:.6}").parse().unwrap_or(value)).to_string()
}

/// `2.5 s` or `3 events`. What has no end has no length.
fn length(remaining: Remaining) -> Option<String> {
    match Value::from(remaining) {
        Value::Number(seconds) => Some(format!("{seconds} s")),
        Value::Whole(events) => {
            Some(format!("{events} event{}", if events == 1 { "" } else { "s" }))
        }
        _ => None,
    }
}

/// Empty for what has no end.
fn time_left(remaining: Remaining) -> String {
    length(remaining).map(|length| format!("{length} left")).unwrap_or_default()
}

/// `1 of 2 charges`, for an ability that has several.
fn charges(actor: ActorView<'_>, ability: AbilityId) -> Option<String> {
    let (left, most) = (actor.charges(ability)?, actor.catalog().abilities()[ability].charges());
    (most > 1).then(|| format!("{left} of {most} charges"))
}

/// How long until the oldest cast of a running spec's ability commits.
fn cast_left(actor: ActorView<'_>, spec: AbilitySpec<'_>) -> Option<Remaining> {
    let cast = actor.casts().find(|cast| spec.is_running() && cast.ability == spec.ability())?;
    Some(Remaining::Finite(cast.remaining))
}

/// `from sword`, or nothing if there is no source.
fn from(source: String) -> String {
    if source.is_empty() { source } else { format!("from {source}") }
}

/// Whether an effect is in force, with its pool, and its level and stacks unless those are 1.
fn standing(effect: ActiveEffect<'_>) -> String {
    let (level, stacks) = (effect.spec().level(), effect.stacks());
    let status = match effect.suppression() {
        None => "in force",
        Some(Suppression::Outranked) => "suppressed by a stronger one",
        Some(_) => "suppressed",
    };
    let parts = [
        Some(status.into()),
        (level != 1.0).then(|| format!("level {}", number(level))),
        (stacks != 1).then(|| format!("{stacks} stacks")),
        effect.absorb().map(|pool| format!("absorbs {}", number(pool))),
    ];
    list(parts.into_iter().flatten()).to_string()
}

/// An effect's key. One that is written on an item or an affix goes by the name of that.
pub(crate) fn effect_name(realm: &Realm, effect: EffectId) -> &str {
    let effects = realm.system().catalog().effects();
    let unnamed = effects.get(effect).filter(|it| it.is_unnamed());
    unnamed.map_or_else(|| effects.name(effect), |it| it.display_name())
}

fn gained(title: &str) -> Text {
    paint(style::GOOD, format!("+ {title}"))
}

fn lost(title: &str) -> Text {
    paint(style::DOUBTFUL, format!("- {title}"))
}

fn absent(label: &str) -> String {
    line(format!("`{label}` does not exist"))
}
