//! A property shows nothing about what random play never does.

mod combat;
mod gear;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use panoply::command::Command;
use panoply::save::Format;
use panoply::{
    ActorEvent, ActorEventKind, Event, GearSource, Realm, Suppression, Turn, Visibility,
};
use serde_json::Value;

use crate::common::*;
use crate::damaged_saves::try_changed_saves;
use crate::support::{play_on, played};

const REFUSALS: &str = "no_such_item not_accepted no_such_slot slot_occupied no_room too_heavy \
    slot_blocked bad_amount cycle not_alike requirements no_ability_system missing_caller_value \
    immune chance bad_duration stack_full granted not_granted already_active blocked cooldown cost \
    item_cost no_target dead too_many_targets bad_value affix_conflict no_such_affix \
    over_limit missing_items not_for_sale not_empty";
const STATES: &[&str] = &[
    "condition",
    "outranked",
    "immunity",
    "set bonus",
    "nested",
    "OverflowChanged",
    "death by damage",
    "death by a base",
    "death by a modifier",
    "revival by a base",
    "revival by an expiry",
    "a random passive starts at a revival",
    "the dead run an ability",
    "a renewed snapshot",
    "a read of a source that is gone",
    "a hidden effect",
    "a turned pile",
    "an exchange",
    "a public tag",
    "refused by a hotbar",
];
const PACKS: u64 = 60;

fn steps_for(roll: u64) -> impl Iterator<Item = Step> {
    let mut dice = Dice::new(!roll);
    (0..120).map(move |_| Step::random(&mut dice))
}

/// Notes what a step has done, and drains its events.
fn note_step(pack: &Pack, realm: &mut Realm, step: &Step, note: &mut impl FnMut(&str)) {
    let dead = Vec::from_iter(realm.system().actors().filter(|it| it.is_dead()).map(|it| it.id()));
    let before = realm.clone();
    let owners = |realm: &Realm| Vec::from_iter(piles(realm).iter().map(|it| it.owner()));
    let outcome = play(realm, step);
    note(outcome.as_ref().err().unwrap_or(&&*format!("{:?}", step.verb)));
    if step.verb == Verb::Barter && owners(realm) != owners(&before) {
        note("an exchange");
    }
    if piles(realm).iter().any(|it| it.cell().is_some_and(|it| it.turn != Turn::None)) {
        note("a turned pile");
    }
    if let (Err("requirements"), Verb::Give | Verb::Move | Verb::Transfer) = (outcome, step.verb) {
        let command =
            Command::Transaction(transaction(realm, step).unwrap()).by_name(realm.content());
        if serde_json::to_string(&command).unwrap().contains("belt") {
            note("refused by a hotbar");
        }
    }

    let (events, catalog) = (Vec::from_iter(realm.drain_events()), realm.system().catalog());
    for event in events {
        let Event::Actor(event) = event else {
            note(format!("{event:?}").split(['(', ' ']).nth(1).unwrap_or_default());
            continue;
        };
        note(&format!("{:?}", event.kind()));
        combat::Moment { pack, verb: step.verb, before: &before, after: realm }
            .note_event(&event, note);
        let Ok(actor) = realm.actor(event.actor()) else { continue };
        let has_revived = dead.contains(&actor.id()) && !actor.is_dead();
        match event {
            ActorEvent::Gameplay { event, .. }
                if catalog.tags().name(event.tag) == "Event.Death" =>
            {
                note(match actor.base("Health") {
                    _ if event.magnitude > 0.0 => "death by damage",
                    Some(0.0) => "death by a base",
                    _ => "death by a modifier",
                });
            }
            ActorEvent::AbilityActivated(run) if has_revived => {
                let definition = &pack.tree["abilities"][catalog.abilities().name(run.ability)];
                match (catalog.abilities().name(run.ability), step.verb) {
                    (VIGIL, Verb::Tick) => note("revival by an expiry"),
                    (VIGIL, Verb::Fate) => note("revival by a base"),
                    (VIGIL, _) => {}
                    _ if definition["activate_on_grant"] == true
                        && !definition["self_effects"].is_null() =>
                    {
                        note("a random passive starts at a revival");
                    }
                    _ => {}
                }
            }
            ActorEvent::StacksChanged { effect, old: 1, new: 2, .. } => {
                let modifier =
                    &pack.tree["effects"][catalog.effects().name(effect.effect)]["modifiers"][0];
                if modifier["value"]["snapshot"] == true {
                    note("a renewed snapshot");
                }
            }
            _ => {}
        }
    }
    if realm.system().actors().any(|it| it.is_dead() && it.runs().next().is_some()) {
        note("the dead run an ability");
    }
}

fn note_state(realm: &Realm, note: &mut impl FnMut(&str)) {
    for effect in realm.system().actors().flat_map(|actor| actor.effects()) {
        match effect.suppression() {
            Some(Suppression::Condition) => note("condition"),
            Some(Suppression::Outranked) => note("outranked"),
            Some(_) => note("immunity"),
            None => {}
        }
        if let Some(GearSource::ItemSet(_)) = effect.source_object().map(GearSource::of) {
            note("set bonus");
        }
        if effect.definition().visibility() != Visibility::All {
            note("a hidden effect");
        }
        let is_orphan = effect.spec().context().source().is_some_and(|it| realm.actor(it).is_err());
        if is_orphan && realm.system().catalog().effects().name(effect.effect()) == "keepsake" {
            note("a read of a source that is gone");
        }
    }
    realm.system().actors().for_each(|actor| combat::note_state(actor, note));
    piles(realm).iter().filter(|it| it.container().host().is_some()).for_each(|_| note("nested"));
    realm
        .system()
        .actors()
        .filter(|it| it.has_tag("Kind.Outlaw"))
        .for_each(|_| note("a public tag"));
}

#[test]
fn random_play_reaches_every_verb_event_refusal_and_state() {
    let mut seen = BTreeMap::<String, usize>::new();
    let mut wanted = Vec::from_iter(
        REFUSALS.split(' ').chain([STATES, combat::WANTED].concat()).map(String::from),
    );
    let kinds = ActorEventKind::ALL.iter().filter(|&&kind| kind != ActorEventKind::ChainCut);
    wanted.extend(kinds.map(|kind| format!("{kind:?}")));
    for roll in 0..3 * PACKS {
        let mut note = |what: &str| *seen.entry(what.to_owned()).or_default() += 1;
        let pack = Pack::new(roll);
        let mut realm = start(pack.content());
        realm.set_effect_details(true);
        for step in steps_for(roll) {
            note_step(&pack, &mut realm, &step, &mut note);
            wanted.push(format!("{:?}", step.verb));
            if step.verb == Verb::Despawn {
                note_state(&realm, &mut note);
            }
        }
        note_state(&realm, &mut note);
        wanted.retain(|what| seen.get(what).is_none_or(|&count| count < 2));
        if wanted.is_empty() {
            break;
        }
    }
    assert!(wanted.is_empty(), "{wanted:?} are missing from {seen:#?}");
}

/// Takes a key out of every table that lies under `parent`, at any depth.
fn strip(value: &mut Value, parent: &str, key: &str) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(|it| strip(it, parent, key)),
        Value::Object(table) => {
            if parent.is_empty() {
                table.remove(key);
            }
            for (name, it) in table {
                strip(it, if name == parent { "" } else { parent }, key);
            }
        }
        _ => {}
    }
}

/// No event names these keys, so each must show by making a difference to some game.
#[test]
fn random_play_depends_on_the_keys_that_leave_no_trace() {
    let mut keys = vec![
        ("abilities", "retriggers"),
        ("abilities", "while_dead"),
        ("consumes", "from"),
        ("grants", "changes"),
        ("grants", "gives"),
        ("recipes", "changes"),
        ("items", "contents"),
        ("consumes", "containers"),
        ("abilities", "cancel_if"),
        ("abilities", "pulse"),
        ("abilities", "recharge"),
        ("abilities", "trigger_from"),
        ("pulse", "cost"),
        ("modifiers", "for"),
        ("absorbs", "tags"),
        ("duration", "of"),
        ("duration", "if"),
        ("on_apply", "if"),
    ];
    // Each game is a list of states, so that a difference counts even if it does not last.
    let game = |pack: &Pack, roll| {
        let (mut realm, steps) = (start(pack.content()), Vec::from_iter(steps_for(roll)));
        Vec::from_iter(steps.chunks(30).map(|steps| {
            play_on(&mut realm, steps);
            state(&realm)
        }))
    };
    for roll in 0..4 * PACKS {
        if keys.is_empty() {
            break;
        }
        let mut with = Pack::new(roll);
        // An item that is off lends no ability to play with.
        with.strip("items", &["requires"]);
        let usual = LazyCell::new(|| game(&with, roll));
        keys.retain(|(parent, key)| {
            let mut without = with.clone();
            strip(&mut without.tree, parent, key);
            with.tree == without.tree || *usual == game(&without, roll)
        });
    }
    assert_eq!(keys, []);
}

#[test]
fn some_changed_saves_get_as_far_as_being_played() {
    let realm = played(&Pack::new(0), &[]);
    for format in [Format::Binary, Format::Json] {
        let taken: usize = (0..3).map(|roll| try_changed_saves(&realm, format, roll, &[])).sum();
        assert!(taken >= 3, "{taken} in {format:?}");
    }
}
