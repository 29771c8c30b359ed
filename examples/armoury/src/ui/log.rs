//! What has happened, in words.

use std::collections::VecDeque;
use std::fmt::Display;

use bevy::prelude::*;
use bevy_panoply::panoply::content::Severity;
use bevy_panoply::panoply::{ItemView, TransactionError};
use bevy_panoply::prelude::*;
use bevy_panoply::{CommandError, PackError};

use super::lines::{Line, Lines};
use super::theme::{self, number};

const KEPT: usize = 40;

pub fn plugin(app: &mut App) {
    app.init_resource::<Log>()
        .add_systems(Update, show.run_if(resource_changed::<Log>))
        .add_observer(fighting)
        .add_observer(dressing)
        .add_observer(entering)
        .add_observer(refused)
        .add_observer(pack_rejected)
        .add_observer(|_: On<PackLoaded>, mut log: ResMut<Log>| {
            log.note("Loaded the rules from assets/gameplay.", theme::GOLD);
        });
}

/// The latest lines, newest first.
#[derive(Resource, Default)]
pub struct Log(VecDeque<Line>);

impl Log {
    pub fn note(&mut self, words: impl Into<String>, color: Color) {
        self.0.push_front(Line::Text(words.into(), color));
        self.0.truncate(KEPT);
    }

    /// Says why something failed, once however often it is tried in a row.
    pub fn complain(&mut self, error: impl Display) {
        let words = sentence(error);
        if !matches!(self.0.front(), Some(Line::Text(last, _)) if *last == words) {
            self.note(words, theme::BAD);
        }
    }
}

#[derive(Component)]
struct LogLines;

pub fn panel() -> impl Bundle {
    let node = Node {
        flex_direction: FlexDirection::ColumnReverse,
        flex_grow: 1.0,
        height: px(0),
        overflow: Overflow::clip(),
        ..theme::column(4)
    };
    theme::panel("LOG", 1.0, (LogLines, Lines::default(), node))
}

fn show(log: Res<Log>, mut lines: Single<&mut Lines, With<LogLines>>) {
    lines.set_if_neq(Lines(log.0.iter().cloned().collect()));
}

pub fn item_name(item: ItemView<'_>) -> &str {
    item.definition().map_or("Forgotten item", |definition| definition.display_name())
}

/// For a player, who needs no slot numbers or formulas.
pub fn refusal(error: &TransactionError) -> String {
    match error.reason() {
        "requirements" => "You are not strong enough.".into(),
        "no_such_slot" => "Your bag is not that big.".into(),
        _ => sentence(error.refusal()),
    }
}

fn sentence(words: impl Display) -> String {
    let mut words = words.to_string();
    words.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    format!("{}.", words.trim_end_matches('.'))
}

fn fighting(
    message: On<ActorMessage>,
    realm: Res<GameRealm>,
    names: Query<&Name>,
    mut log: ResMut<Log>,
) {
    let Ok(name) = names.get(message.entity) else { return };
    let catalog = realm.content().catalog().abilities();
    match message.event {
        ActorEvent::AbilityActivated(run) => {
            if let Some(ability) = catalog.abilities().get(run.ability)
                && catalog.tags().get("Ability.Action").is_some_and(|tag| ability.tags().has(tag))
            {
                log.note(format!("{name} uses {}.", ability.display_name()), theme::TEXT);
            }
        }
        ActorEvent::DamageReceived { damage, effect, .. } => {
            let cause = catalog.effects().get(effect).map_or("?", |effect| effect.display_name());
            let shielded = match damage.shield_lost {
                0.0 => String::new(),
                lost => format!(", {} to shield", number(lost)),
            };
            let amount = number(damage.amount);
            log.note(format!("  {cause}: {name} takes {amount}{shielded}."), theme::MUTED);
        }
        ActorEvent::OutOfHealth { .. } => log.note(format!("{name} falls!"), theme::BAD),
        _ => {}
    }
}

fn dressing(message: On<InventoryMessage>, realm: Res<GameRealm>, mut log: ResMut<Log>) {
    let InventoryEvent::Moved { item, from, to, .. } = message.event else { return };
    let Some(item) = realm.inventory().item(item) else { return };
    if from.container() != to.container() {
        let done = match item.container().name() {
            Some("worn") => "Put on",
            Some("hotbar") => "Readied",
            _ => "Put away",
        };
        let color = super::slots::look_of(item).rarity.color();
        log.note(format!("{done} {}.", item_name(item)), color);
    }
}

fn entering(named: On<Add, Name>, fighters: Query<&Name, With<Actor>>, mut log: ResMut<Log>) {
    if let Ok(name) = fighters.get(named.entity) {
        log.note(format!("{name} enters the ring."), theme::GOOD);
    }
}

fn refused(refused: On<Refused>, mut log: ResMut<Log>) {
    match (&refused.error, refused.error.reason()) {
        (CommandError::Transaction(error), _) => log.complain(refusal(error)),
        // The button shows it.
        (_, "cooldown") => {}
        (_, "cost") => log.complain("not enough stamina"),
        (_, "blocked") => log.complain("the fallen cannot act"),
        (error, _) => log.complain(error),
    }
}

fn pack_rejected(rejected: On<PackRejected>, mut log: ResMut<Log>) {
    let PackError::Content(error) = &rejected.error else { return log.complain(&rejected.error) };
    for mistake in error.diagnostics().iter().filter(|it| it.severity() == Severity::Error).take(3)
    {
        let (file, line) = (mistake.file().unwrap_or("?"), mistake.line().unwrap_or(1));
        log.note(format!("{file}:{line}: {}", mistake.message()), theme::BAD);
    }
    log.note("The edit is not used.", theme::BAD);
}
