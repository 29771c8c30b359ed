//! What a HUD, a tool or a log can learn.

use std::fmt::{self, Write};
use std::sync::{Arc, Mutex};

use panoply::save::{Format, RealmSave};
use panoply::*;
use tracing::subscriber::Interest;
use tracing::{Metadata, Subscriber, field, span};

use crate::support::*;

const PACK: &str = r#"
effects.plated = { duration = "infinite", stacking.limit = 1, modifiers = [{ attribute = "Armor", value = 70 }] }
effects.hale = { duration = "infinite", modifiers = [{ attribute = "MaxHealth", value = 100 }] }
items.buckler.grants = [{ effect = "plated" }, { effect = "hale", states = ["Equipped"] }]
"#;

#[test]
fn a_view_follows_an_owner_from_body_to_body() {
    let mut game = Game::new(PACK);
    let account = game.realm.spawn("account").unwrap();
    game.realm.give(game.realm.container(account, "worn").unwrap(), "buckler", 1).unwrap();
    let bar = AttributeView::of_body(owner_of(account), "Health");
    assert_eq!(game.realm.gauge(&bar), None);

    game.realm.link(account, game.hero).unwrap();
    game.hero().set_base("Health", 50.0).unwrap();
    assert_eq!(game.realm.gauge(&bar).map(Gauge::fraction), Some(0.25));
    game.realm.despawn(game.hero).unwrap();
    let body = game.realm.spawn("hero").unwrap();
    assert_eq!(game.realm.gauge(&bar), None);
    game.realm.link(account, body).unwrap();
    assert_eq!(game.realm.gauge(&bar), Some(Gauge::new(100.0, Some(200.0))));
}

#[test]
fn items_wake_when_a_late_ability_system_arrives() {
    let mut game = Game::new(PACK);
    game.hero = game.realm.spawn("account").unwrap();
    let buckler = game.give("worn", "buckler");
    assert_eq!(game.realm.why(buckler).unwrap().grants[0].verdict, Verdict::NoAbilitySystem);
    game.hero().add_ability_system("hero").unwrap();
    assert_eq!(game.value("MaxHealth"), 200.0);
    assert_eq!(game.hero().add_ability_system("hero"), Err(ActorError::HasAbilitySystem));
}

#[test]
fn explain_names_the_item_behind_a_modifier_and_shows_the_clamp() {
    let mut game = Game::new(PACK);
    let buckler = game.give("bag", "buckler");
    let armor = game.view().explain("Armor").unwrap();
    assert_eq!(
        (armor.base, armor.unclamped, armor.max, armor.current),
        (0.0, 70.0, Some(50.0), 50.0)
    );
    let ModifierOrigin::Effect { source_object, .. } = &armor.modifiers[0].origin else { panic!() };
    assert_eq!(source_object.as_ref().map(GearSource::of), Some(GearSource::Item(buckler)));
}

#[test]
fn why_names_the_failed_filter_or_what_suppresses() {
    let mut game = Game::new(PACK);
    let (worn, spare) = (game.give("worn", "buckler"), game.give("bag", "buckler"));
    let verdicts =
        |item| Vec::from_iter(game.realm.why(item).unwrap().grants.iter().map(|it| it.verdict));
    assert_eq!(verdicts(worn), [Verdict::InForce; 2]);
    assert_eq!(
        verdicts(spare),
        [Verdict::Suppressed(Suppression::Outranked), Verdict::Filtered(FilterMiss::States)]
    );
}

/// Writes down the spans and events whose target starts with `target`.
#[derive(Default)]
struct Log {
    target: &'static str,
    lines: Mutex<String>,
}

/// What `play` traces under targets that start with `target`.
fn traced(target: &'static str, play: impl FnOnce()) -> String {
    let log = Arc::new(Log { target, ..Log::default() });
    // With one subscriber, tracing caches the interest of whichever test's thread comes first.
    let _second = tracing::Dispatch::new(Log::default());
    tracing::subscriber::with_default(log.clone(), play);
    log.lines.lock().unwrap().clone()
}

impl Subscriber for Log {
    fn register_callsite(&self, _: &'static Metadata<'static>) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with(self.target)
    }

    fn new_span(&self, span: &span::Attributes<'_>) -> span::Id {
        writeln!(self.lines.lock().unwrap(), "{}", span.metadata().name()).unwrap();
        span::Id::from_u64(1)
    }

    fn event(&self, event: &tracing::Event<'_>) {
        let mut log = self.lines.lock().unwrap();
        event.record(&mut |field: &field::Field, value: &dyn fmt::Debug| {
            write!(log, "{field}={value:?} ").unwrap()
        });
        log.push('\n');
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[test]
fn a_reconcile_traces_each_grant_and_revoke_with_its_item_and_reason() {
    let mut game = Game::new(PACK);
    let buckler = game.give("bag", "buckler");
    let log = traced("inventory_gas", || {
        game.realm.equip(buckler, game.container("worn")).unwrap();
        game.commit(Transaction::new().move_to(buckler, game.container("bag")));
    });
    let item = buckler.get();
    assert_eq!(
        Vec::from_iter(log.lines().map(str::trim_end)),
        [
            "reconcile",
            &format!(
                r#"message=grant item={item} actor=actor 0 what="hale" level=1.0 reason="it passes its filters""#
            ),
            "reconcile",
            &format!(
                r#"message=revoke item={item} actor=actor 0 what="hale" reason=fails the `states` filter"#
            ),
        ]
    );
}

#[test]
fn a_commit_a_step_an_activation_a_save_and_a_load_each_have_a_span() {
    let mut game = Game::new("abilities.shout = {}\nitems.horn.grants = [{ ability = 'shout' }]");
    let (hero, content) = (game.hero, game.realm.content().clone());
    let spans = traced("", || {
        game.give("bag", "horn");
        game.realm.actor_mut(hero).unwrap().activate("shout").unwrap();
        RealmSave::of(&game.realm, Format::Binary).load(content).unwrap();
    });
    for name in ["commit", "step", "activation", "save", "load"] {
        assert!(spans.lines().any(|line| line == name), "no span {name} in:\n{spans}");
    }
}

#[test]
fn a_preview_counts_the_pieces_that_another_owner_of_the_body_wears() {
    let mut game = Game::new(
        r#"
        effects.hale = { duration = "infinite", modifiers = [{ attribute = "MaxHealth", value = 100 }] }
        items = { hood = {}, cloak = {} }
        item_sets.ranger = { pieces = ["hood", "cloak"], states = ["Equipped"], bonuses = [{ pieces = 2, effect = "hale" }] }
        "#,
    );
    let account = game.realm.spawn("account").unwrap();
    game.realm.give(game.realm.container(account, "worn").unwrap(), "hood", 1).unwrap();
    game.realm.link(account, game.hero).unwrap();
    let cloak = game.give("bag", "cloak");

    let wear = Transaction::new().equip(cloak, game.realm.container(game.hero, "worn").unwrap());
    let preview = game.realm.preview(&wear).unwrap();
    assert_eq!(preview.actor(game.hero).unwrap().attribute("MaxHealth"), Some(200.0));
    assert_eq!(game.value("MaxHealth"), 100.0);
}

#[test]
fn a_preview_foresees_overflow_in_another_owner_of_the_body() {
    let mut game = Game::new(
        r#"
        effects.weak = { duration = "infinite", modifiers = [{ attribute = "Might", value = -9 }] }
        items = { pebble = {}, shackle.grants = [{ effect = "weak", states = ["Equipped"] }] }
        containers.sack = { type = "Container.Bag", slots = { attribute = "Might" } }
        actors.porter = { ability_system = false, containers = { sack = "sack" } }
        "#,
    );
    let porter = game.realm.spawn("porter").unwrap();
    game.realm.link(porter, game.hero).unwrap();
    game.realm.give(game.realm.container(porter, "sack").unwrap(), "pebble", 2).unwrap();
    let shackle = game.give("bag", "shackle");
    game.realm.drain_events().for_each(drop);

    let wear = Transaction::new().equip(shackle, game.realm.container(game.hero, "worn").unwrap());
    let preview = game.realm.preview(&wear).unwrap();
    game.realm.commit(&wear).unwrap();
    let events: Vec<_> = game.realm.drain_events().collect();
    assert!(format!("{events:?}").contains("Overflow"), "{events:?}");
    assert_eq!(preview.events(), events);
}
