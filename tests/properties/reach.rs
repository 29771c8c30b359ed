//! A property shows nothing about what random play never does.

use std::collections::BTreeMap;

use panoply::save::Format;
use panoply::{ActorEventKind, GearSource, Suppression};

use crate::common::*;
use crate::damaged_saves::try_changed_saves;
use crate::support::played;

const REFUSALS: &str = "no_such_item not_accepted no_such_slot slot_occupied no_room too_heavy \
    slot_blocked bad_amount cycle not_alike requirements no_ability_system missing_caller_value \
    immune chance bad_duration stack_full granted not_granted already_active blocked cooldown cost \
    item_cost no_target";

#[test]
fn random_play_reaches_every_verb_event_refusal_and_suppression() {
    let mut seen = BTreeMap::<String, usize>::new();
    let mut note = |what: &str| *seen.entry(what.to_owned()).or_default() += 1;
    let mut wanted: Vec<String> = REFUSALS.split(' ').map(str::to_owned).collect();
    for roll in 0..60 {
        let (mut realm, dice) = (start(Pack::new(roll).content()), &mut Dice::new(!roll));
        for step in (0..120).map(|_| Step::random(dice)) {
            let verb = format!("{:?}", step.verb);
            note(play(&mut realm, &step).err().unwrap_or(&verb));
            wanted.push(verb);
            events(&mut realm).iter().for_each(|event| note(event.split(' ').next().unwrap()));
        }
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
        }
        piles(&realm)
            .iter()
            .filter(|it| it.container().host().is_some())
            .for_each(|_| note("nested"));
    }

    let kinds = ActorEventKind::ALL.iter().filter(|&&kind| kind != ActorEventKind::ChainCut);
    wanted.extend(kinds.map(|kind| format!("{kind:?}")));
    wanted.extend(
        ["condition", "outranked", "immunity", "set bonus", "nested", "OverflowChanged"]
            .map(String::from),
    );
    wanted.retain(|what| seen.get(what).is_none_or(|&count| count < 2));
    assert!(wanted.is_empty(), "{wanted:?} are missing from {seen:#?}");
}

#[test]
fn some_changed_saves_get_as_far_as_being_played() {
    let realm = played(&Pack::new(0), &[]);
    for format in [Format::Binary, Format::Json] {
        let taken: usize = (0..3).map(|roll| try_changed_saves(&realm, format, roll, &[])).sum();
        assert!(taken >= 3, "{taken} in {format:?}");
    }
}
