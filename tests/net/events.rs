//! The events that a client draws from.

use panoply::net::{ReplicaEvent, Request};
use panoply::{
    Activation, ActorEvent, ActorId, Application, Content, InventoryEvent, PileChange, Realm,
    Transaction,
};

use crate::wire::{CLIENT, Wire};

const PACK: &str = r#"
containers.pack = { type = "Container.Bag", slots = 6 }
containers.hand = { type = "Container.Equipment", state = "Held", slots = 1 }
items.coin = { max_stack = 100 }
items.pouch = { holds = "pack" }
items.wand = { counters = { Uses = 5 }, grants = [{ ability = "ward", states = ["Held"] }] }

effects.cut = { tags = ["Hit.Sharp"], modifiers = [{ attribute = "IncomingDamage", value = 30 }] }
effects.hex = { tags = ["Hit.Secret"], replicate = "none", modifiers = [{ attribute = "IncomingDamage", value = 1 }] }
effects.venom = { duration = 1, period = 1, modifiers = [{ attribute = "IncomingDamage", value = 2 }] }
effects.shell = { duration = 1, stacking = { limit = 3 }, active_if = { none = ["State.Bare"] } }
abilities.strike = { target_effects = ["cut"] }
abilities.ward = { self_effects = ["shell"] }
abilities.chant = { cast_time = 0.5, activate_if = { none = ["State.Silenced"] } }

[actors.hero]
attribute_sets = ["Health"]
abilities = ["strike", "chant"]
containers = { bag = "pack", hand = "hand" }
"#;

/// Runs a test over links that lose 30%, with the client's own hero and another.
fn on_bad_links(test: impl Fn(&mut Wire, ActorId, ActorId)) {
    for seed in 0..8 {
        let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
        let [own, other] = [(); 2].map(|()| realm.spawn("hero").unwrap());
        let wire = Wire::new(realm, own, seed, |link| link.loss(0.3).duplication(0.2).delay(0..=4));
        test(&mut wire.joined(), own, other);
    }
}

impl Wire {
    /// Takes the events of items, damage, effects and abilities, in short.
    fn drawn(&mut self) -> Vec<String> {
        self.events.extend(self.replica.drain_events());
        let catalog = self.realm.system().catalog();
        let effect = |id| catalog.effects().name(id);
        let ability = |id| catalog.abilities().name(id);
        let describe = |event| {
            use {ActorEvent::*, InventoryEvent::*};
            Some(match event {
                ReplicaEvent::Inventory(event) => match event {
                    Added { units, .. } => format!("added {units}"),
                    Removed { units, .. } => format!("removed {units}"),
                    Moved { .. } => "moved".into(),
                    Changed { change: PileChange::Units { old, new, .. }, .. } => {
                        format!("{old} to {new}")
                    }
                    Changed { change: PileChange::Counter(_), .. } => "counter".into(),
                    Selected { slot, .. } => format!("selected {slot:?}"),
                    other => format!("{other:?}"),
                },
                ReplicaEvent::Actor(event) => match event {
                    DamageReceived { damage, effect: by, tags, context, .. } => {
                        let (tags, source) = (tags.iter().count(), context.source().iter().count());
                        format!(
                            "{} by {}, tags {tags}, sources {source}",
                            damage.amount,
                            effect(by)
                        )
                    }
                    OutOfHealth { .. } => "dead".into(),
                    Despawned { .. } => "gone".into(),
                    EffectAdded(it) => format!("+{}", effect(it.effect)),
                    EffectRemoved { effect: it, premature, .. } => {
                        format!("-{}{}", effect(it.effect), if premature { " early" } else { "" })
                    }
                    StacksChanged { new, .. } => format!("stacks {new}"),
                    EffectSuppressed(_) => "suppressed".into(),
                    EffectResumed(_) => "resumed".into(),
                    AbilityGranted(it) => format!("+{}", ability(it.ability)),
                    AbilityRevoked(it) => format!("-{}", ability(it.ability)),
                    AbilityActivated(it) => format!("start {}", ability(it.ability)),
                    AbilityCommitted(_) => "commit".into(),
                    AbilityEnded(_) => "end".into(),
                    AbilityCancelled(_) => "cancel".into(),
                    _ => return None,
                },
                _ => return None,
            })
        };
        self.events.drain(..).filter_map(describe).collect()
    }

    fn drawn_once_settled(&mut self) -> Vec<String> {
        self.settle();
        self.drawn()
    }

    fn pass(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.frame());
        self.settle();
    }
}

const NOTHING: [&str; 0] = [];

#[test]
fn items_are_told_once_whether_predicted_or_not() {
    on_bad_links(|wire, own, other| {
        let [bag, hand] = ["bag", "hand"].map(|name| wire.realm.container(own, name).unwrap());
        let coins = wire.realm.give(bag, "coin", 50).unwrap();
        let wand = wire.realm.give(bag, "wand", 1).unwrap();
        let pouch = wire.realm.give(bag, "pouch", 1).unwrap();
        wire.realm.give(wire.realm.container(other, "bag").unwrap(), "coin", 7).unwrap();
        assert_eq!(wire.drawn_once_settled(), ["added 50", "added 1", "added 1"]);

        let split = wire.replica.request(Transaction::new().split(coins, 20, bag)).unwrap();
        assert_eq!(wire.drawn(), ["50 to 30", "added 20"]);
        let stand_in = wire.replica.prediction(split).unwrap().new_piles()[0];
        let inside = panoply::ContainerId::contents_of(pouch);
        wire.replica.request(Transaction::new().move_to(stand_in, inside)).unwrap();
        wire.replica.request(Transaction::new().equip(wand, hand).select(hand.slot(0))).unwrap();
        assert_eq!(wire.drawn(), ["moved", "moved", "selected Some(0)", "+ward"]);
        assert_eq!(wire.drawn_once_settled(), NOTHING);

        wire.realm.commit(&Transaction::new().set_counter(wand, "Uses", 4)).unwrap();
        assert_eq!(wire.drawn_once_settled(), ["counter"]);
        let hidden = wire.realm.container(other, "bag").unwrap();
        wire.realm.commit(&Transaction::new().move_to(pouch, hidden).destroy(wand)).unwrap();
        assert_eq!(wire.drawn_once_settled(), ["removed 1", "removed 20", "removed 1", "-ward"]);
    });
}

#[test]
fn effects_and_runs_are_told_once_and_under_one_handle() {
    on_bad_links(|wire, own, other| {
        wire.realm.give(wire.realm.container(own, "hand").unwrap(), "wand", 1).unwrap();
        wire.drawn_once_settled();
        (0..2).for_each(|_| _ = wire.replica.request(Request::activate(own, "ward")).unwrap());
        wire.replica.request(Request::activate(own, "chant")).unwrap();
        // Neither the effects nor the runs of another actor are this client's to see.
        let mut stranger = wire.realm.actor_mut(other).unwrap();
        stranger.apply("shell").unwrap();
        stranger.activate("chant").unwrap();
        wire.settle();
        wire.realm.actor_mut(own).unwrap().add_tag("State.Bare").unwrap();
        wire.pass(40);
        wire.realm.actor_mut(own).unwrap().remove_tag("State.Bare").unwrap();
        wire.settle();
        wire.pass(40);

        let (mut effects, mut runs) = (Vec::new(), Vec::new());
        for event in &wire.events {
            use ActorEvent::*;
            match event {
                ReplicaEvent::Actor(EffectAdded(effect) | EffectRemoved { effect, .. }) => {
                    effects.push(effect.handle)
                }
                ReplicaEvent::Actor(AbilityActivated(run) | AbilityEnded(run)) => {
                    runs.push(run.run)
                }
                _ => {}
            }
        }
        assert!(effects[0] == effects[1] && runs.chunks(2).all(|pair| pair[0] == pair[1]));
        let mut drawn = wire.drawn();
        drawn.retain(|it| it != "commit");
        let predicted =
            ["+shell", "start ward", "end", "stacks 2", "start ward", "end", "start chant"];
        assert_eq!(drawn[..7], predicted);
        drawn[7..9].sort();
        assert_eq!(drawn[7..], ["end", "suppressed", "resumed", "-shell"]);
    });
}

#[test]
fn a_run_that_the_server_refuses_is_cancelled() {
    on_bad_links(|wire, own, _| {
        wire.realm.actor_mut(own).unwrap().add_tag("State.Silenced").unwrap();
        wire.replica.request(Request::activate(own, "chant")).unwrap();
        assert_eq!(wire.drawn_once_settled(), ["start chant", "cancel"]);
    });
}

#[test]
fn damage_is_told_once_and_names_only_what_the_client_may_see() {
    on_bad_links(|wire, own, other| {
        let strike = Request::activate(own, Activation::new("strike").target(other));
        wire.replica.request(strike).unwrap();
        let drawn = wire.drawn_once_settled();
        assert_eq!(drawn, ["start strike", "commit", "end", "30 by cut, tags 1, sources 1"]);

        for actor in [own, other] {
            wire.realm.actor_mut(actor).unwrap().apply("venom").unwrap();
        }
        wire.settle();
        wire.pass(70);
        let mut ticks = Vec::from_iter(wire.drawn().into_iter().filter(|it| it.contains("by")));
        ticks.dedup();
        assert!(
            ticks.starts_with(&[
                "2 by venom, tags 0, sources 1".into(),
                "2 by damage, tags 0, sources 1".into()
            ]),
            "{ticks:?}"
        );

        wire.realm.actor_mut(own).unwrap().apply(Application::new("hex").source(other)).unwrap();
        assert_eq!(wire.drawn_once_settled(), ["1 by damage, tags 0, sources 0"]);

        wire.server.client_mut(CLIENT).unwrap().see_only([]);
        wire.realm.actor_mut(own).unwrap().apply(Application::new("cut").source(other)).unwrap();
        wire.realm.actor_mut(other).unwrap().apply("cut").unwrap();
        assert_eq!(wire.drawn_once_settled(), ["gone", "30 by cut, tags 1, sources 0"]);
    });
}

#[test]
fn the_last_blow_comes_before_the_actor_is_gone() {
    on_bad_links(|wire, _, other| {
        wire.realm
            .actor_mut(other)
            .unwrap()
            .apply(Application::new("damage").value("Damage", 500.0))
            .unwrap();
        wire.realm.despawn(other).unwrap();
        let mut drawn = wire.drawn_once_settled();
        drawn[..2].sort();
        assert_eq!(drawn, ["500 by damage, tags 0, sources 0", "dead", "gone"]);
    });
}
