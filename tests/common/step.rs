//! Random calls.

use std::time::Duration;

use panoply::*;
use proptest::prelude::*;

use super::effects::{ATTRIBUTES, EFFECTS, EVENTS, INPUTS, MOODS, learnable};
use super::gear::ARCHETYPES;
use super::{Dice, transaction};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verb {
    Give,
    Move,
    Transfer,
    Equip,
    Swap,
    Split,
    Merge,
    Take,
    Destroy,
    Select,
    /// Sets a pile's state, tags, counter or instance object.
    Edit,
    /// Several operations in one transaction.
    Trade,
    Tick,
    Apply,
    Remove,
    Revise,
    SetBase,
    Tag,
    Learn,
    Forget,
    Activate,
    Cancel,
    Release,
    Event,
    Link,
    Unlink,
    EndPlay,
    BeginPlay,
    Spawn,
    Despawn,
    /// Gives or takes an attribute set, an ability system or a container.
    Reshape,
}

use Verb::*;

impl Verb {
    pub(crate) const ON_ITEMS: &[Self] = &[
        Give, Give, Move, Transfer, Equip, Equip, Swap, Split, Merge, Take, Destroy, Select, Edit,
        Edit,
    ];
    const FREQUENT: &[Self] = &[Tick, Tick, Apply, Apply, Apply, Activate, Activate, Tag];
    const RARE: &[Self] = &[
        Trade, Trade, Remove, Revise, SetBase, Learn, Forget, Cancel, Release, Event, Link, Link,
        Unlink, EndPlay, BeginPlay, BeginPlay, Spawn, Despawn, Reshape,
    ];
}

/// One call. The roll chooses its arguments from what the realm has when it is played.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) verb: Verb,
    pub(crate) roll: u64,
}

impl Step {
    pub(crate) fn random(dice: &mut Dice) -> Self {
        let verbs = dice.pick(&[Verb::ON_ITEMS, Verb::FREQUENT, Verb::RARE]);
        Self { verb: dice.pick(verbs), roll: dice.roll() }
    }
}

/// What a call returned, or the reason that it was refused for.
pub(crate) type Outcome = Result<String, &'static str>;

/// Up to `most` steps of every kind.
pub(crate) fn steps(most: usize) -> impl Strategy<Value = Vec<Step>> {
    let step = any::<u64>().no_shrink().prop_map(|roll| Step::random(&mut Dice::new(roll)));
    prop::collection::vec(step, 0..=most)
}

/// Up to `most` steps with these verbs.
pub(crate) fn steps_of(verbs: Vec<Verb>, most: usize) -> impl Strategy<Value = Vec<Step>> {
    let step = (prop::sample::select(verbs), any::<u64>()).no_shrink();
    prop::collection::vec(step.prop_map(|(verb, roll)| Step { verb, roll }), 0..=most)
}

/// Two heroes, a beast and an account with no ability system, with items spread among them.
pub(crate) fn start(content: Content) -> Realm {
    let mut realm = Realm::new(content);
    for &archetype in ARCHETYPES {
        realm.spawn(archetype).unwrap();
    }
    for roll in 0..24 {
        let _ = play(&mut realm, &Step { verb: Give, roll });
    }
    realm.drain_events().for_each(drop);
    realm
}

/// Every actor, by id.
pub(crate) fn actors(realm: &Realm) -> Vec<ActorId> {
    let mut actors: Vec<_> = realm.system().actors().map(ActorView::id).collect();
    actors.sort();
    actors
}

/// Every pile at any depth, by id.
pub(crate) fn piles(realm: &Realm) -> Vec<ItemView<'_>> {
    let inventory = realm.inventory();
    let mut piles: Vec<_> = inventory.owners().flat_map(|owner| inventory.items(owner)).collect();
    piles.sort_by_key(|pile| pile.id());
    piles
}

macro_rules! outcome {
    ($call:expr) => {
        $call.map(|value| format!("{value:?}")).map_err(|error| error.reason())
    };
}

pub(crate) fn play(realm: &mut Realm, step: &Step) -> Outcome {
    if let Some(transaction) = transaction(realm, step) {
        let results = |receipt: Receipt| -> Vec<_> {
            (0..transaction.len()).map(|at| (receipt.item(at), receipt.rest(at))).collect()
        };
        return outcome!(realm.commit(&transaction).map(results));
    }
    let dice = &mut Dice::new(step.roll);
    let actors = actors(realm);
    if step.verb == Spawn || actors.is_empty() {
        return realm
            .spawn(dice.pick(ARCHETYPES))
            .map(|id| id.to_string())
            .map_err(|_| "unknown_name");
    }
    // The first actor gets the most, so that stacks fill and cooldowns are met.
    let actor = if dice.one_in(3) { actors[0] } else { dice.pick(&actors) };
    let other = dice.pick(&actors);
    match step.verb {
        Tick => outcome!(realm.tick(Duration::from_millis(dice.pick(&[1, 250, 500, 730, 2_000])))),
        Link => outcome!(realm.link(other, actor)),
        Unlink => outcome!(realm.unlink(other)),
        Despawn => outcome!(
            realm
                .despawn(other)
                .map(|piles| piles.iter().map(ExtractedItem::id).collect::<Vec<_>>())
        ),
        Reshape if dice.one_in(4) => {
            let added = realm.add_container(actor, "bank", dice.pick(&["backpack", "pouch"]));
            added.map(|_| String::new()).map_err(|_| "name_taken")
        }
        verb => act(&mut realm.actor_mut(actor).unwrap(), other, verb, dice),
    }
}

fn act(actor: &mut ActorMut<'_>, other: ActorId, verb: Verb, dice: &mut Dice) -> Outcome {
    let view = actor.view();
    let effects: Vec<_> = view.effects().map(|it| (it.handle(), it.effect())).collect();
    let specs: Vec<_> = view.abilities().map(|spec| spec.ability()).collect();
    let (effect, held) = (dice.pick_any(&effects), dice.pick_any(&specs));
    let ability = learnable(dice);
    let level = dice.pick(&[1.0, 1.0, 2.0, 3.5, 0.0]);
    let unknown = |result: Result<usize, UnknownName>| {
        result.map(|n| n.to_string()).map_err(|_| "unknown_name")
    };
    match (verb, effect) {
        (Apply, _) => {
            let application = match (dice.below(8), effect) {
                (0, _) => Application::new(dice.pick(&["damage", "damage", "heal"])),
                (1 | 2, Some((_, again))) => Application::new(again),
                _ => Application::new(dice.name("fx", EFFECTS).as_str()),
            };
            outcome!(actor.apply(detailed(application.level(level), other, dice)))
        }
        (Remove, Some((handle, _))) if dice.one_in(2) => outcome!(actor.remove(handle)),
        (Remove, Some((_, effect))) => unknown(actor.remove_stacks(effect, 1)),
        (Revise, Some((handle, _))) if dice.one_in(2) => {
            outcome!(actor.set_effect_level(handle, level))
        }
        (Revise, Some((handle, _))) => outcome!(actor.set_effect_value(handle, "Rank", level)),
        (Remove | Revise, None) => Err("no_such_effect"),
        (SetBase, _) if dice.one_in(5) => {
            outcome!(actor.set_base("Stamina", dice.pick(&[0.0, 30.0])))
        }
        (SetBase, _) => {
            outcome!(actor.set_base(dice.pick(ATTRIBUTES), dice.pick(&[0.0, 2.0, 12.3, 200.0])))
        }
        (Tag, _) => outcome!(match dice.below(4) {
            0 => actor.add_tag(dice.pick(MOODS)),
            1 => actor.add_replicated_tag(dice.pick(MOODS)),
            _ => actor.remove_tag(dice.pick(MOODS)),
        }),
        (Learn, _) => outcome!(actor.learn(Learning::new(ability.as_str()).level(level))),
        (Forget, _) => unknown(actor.forget(ability.as_str())),
        (Activate, _) => {
            let activation = match (dice.below(8), held) {
                (0, _) => {
                    return outcome!(
                        actor.activate_once(Activation::new(ability.as_str()).target(other), level)
                    );
                }
                (1, _) | (_, None) => Activation::by_input(dice.pick(INPUTS)),
                (_, Some(held)) => Activation::new(held),
            };
            outcome!(actor.activate(if dice.one_in(8) {
                activation
            } else {
                activation.target(other)
            }))
        }
        (Cancel, _) => unknown(actor.cancel(ability.as_str())),
        (Event, _) => {
            let event = NewEvent::new(dice.pick(EVENTS)).other(other).magnitude(level);
            outcome!(actor.send_event(event.tagged(dice.pick(MOODS))))
        }
        (Reshape, _) if !view.has_ability_system() => outcome!(actor.add_ability_system("hero")),
        (Reshape, _) if dice.one_in(2) => outcome!(actor.add_attribute_set("Combat")),
        (Reshape, _) => outcome!(actor.remove_attribute_set("Combat")),
        _ => {
            match verb {
                Release => actor.release_input(dice.pick(INPUTS)),
                EndPlay => actor.end_play(),
                _ => actor.begin_play(),
            }
            Ok(String::new())
        }
    }
}

pub(super) fn detailed(
    mut application: Application,
    other: ActorId,
    dice: &mut Dice,
) -> Application {
    if !dice.one_in(6) {
        application = application.value("Rank", 2.0).value("Damage", 14.5).value("Healing", 6.0);
    }
    if dice.one_in(2) {
        application = application.source(other);
    }
    if dice.one_in(5) {
        let data = Data::new(&(7, "trap".to_owned())).unwrap();
        application = application
            .causer(other)
            .location([1.0, 0.1, -3.0])
            .payload(data.clone())
            .source_object(data);
    }
    application
}
