//! Random calls.

use std::time::Duration;

use panoply::*;
use proptest::prelude::*;

use super::clocks::TURNS;
use super::effects::{ATTRIBUTES, EFFECTS, EVENTS, INPUTS, MOODS, PUBLIC_TAGS, learnable};
use super::gear::ARCHETYPES;
use super::loot::loot;
use super::{BOND, Dice, TIE, VIGIL, deal, transaction};

/// How the catalog's name of an effect begins if an item or an affix spells its modifiers out.
pub(crate) const UNNAMED: &str = "modifiers:";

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
    /// Adds an affix, removes one, or rolls a pile anew.
    Enchant,
    /// Sorts a container, or moves as much as fits.
    Stow,
    Craft,
    /// Buys or sells.
    Shop,
    /// Takes a step in a trade between two owners.
    Barter,
    /// Rolls a loot table, mostly into a bag.
    Plunder,
    /// Several operations in one transaction.
    Trade,
    Tick,
    Apply,
    /// Applies several effects from one source, so that they meet.
    Volley,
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
    /// Starts or ends the turn of an actor.
    Turn,
    /// Draws a random number.
    Draw,
    Link,
    Unlink,
    EndPlay,
    BeginPlay,
    Spawn,
    Despawn,
    /// Gives or takes an attribute set, an ability system or a container.
    Reshape,
    /// Revives an actor that is dead, or else kills one in one of three ways.
    Fate,
    SetArchetype,
}

use Verb::{Craft, *};

impl Verb {
    pub(crate) const ON_ITEMS: &[Self] = &[
        Give, Give, Move, Transfer, Equip, Equip, Swap, Split, Merge, Take, Destroy, Select, Edit,
        Edit, Enchant, Enchant, Stow, Stow,
    ];
    pub(crate) const DEALS: &[Self] = &[Craft, Shop, Barter, Barter];
    const FREQUENT: &[Self] =
        &[Tick, Tick, Apply, Apply, Volley, Activate, Activate, Activate, Tag, Turn, Turn, SetBase];
    const RARE: &[Self] = &[
        Trade,
        Trade,
        Plunder,
        Remove,
        Revise,
        SetBase,
        Learn,
        Forget,
        Cancel,
        Release,
        Event,
        Draw,
        Link,
        Link,
        Unlink,
        EndPlay,
        BeginPlay,
        BeginPlay,
        Spawn,
        Despawn,
        Reshape,
        Fate,
        Fate,
        Fate,
        SetArchetype,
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
        let verbs = dice.pick(&[
            Verb::ON_ITEMS,
            Verb::ON_ITEMS,
            Verb::FREQUENT,
            Verb::FREQUENT,
            Verb::FREQUENT,
            Verb::RARE,
            Verb::RARE,
            Verb::DEALS,
        ]);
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
    populate(Realm::new(content))
}

/// Adds what [`start`] begins with.
pub(crate) fn populate(mut realm: Realm) -> Realm {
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
    if Verb::DEALS.contains(&step.verb) {
        let deal = deal(realm, step).ok_or("no_such_container")?;
        return outcome!(realm.deal(deal).map(|it| (it.items, it.total)));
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
        Fate => fate(realm, actor, other, dice),
        Tick => outcome!(realm.tick(Duration::from_millis(dice.pick(&[1, 250, 500, 730, 2_000])))),
        Draw => Ok(realm.random().to_string()),
        Plunder => match realm.container(actor, "bag") {
            Ok(bag) => outcome!(realm.drop_loot(bag, loot(dice, other)).map(|it| it.items.len())),
            Err(_) => outcome!(realm.roll_loot(loot(dice, other)).map(|items| items.len())),
        },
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

fn fate(realm: &mut Realm, actor: ActorId, other: ActorId, dice: &mut Dice) -> Outcome {
    // Revival comes first, or most of the play would be among the dead.
    let dead = actors(realm).into_iter().find(|&it| realm.actor(it).unwrap().is_dead());
    if let Some(dead) = dead.filter(|_| !dice.one_in(4)) {
        return outcome!(realm.actor_mut(dead).unwrap().set_base("Health", 60.0));
    }
    let mut actor = realm.actor_mut(actor).unwrap();
    match dice.below(3) {
        0 => outcome!(actor.set_base("Health", 0.0)),
        1 => outcome!(actor.apply("doom")),
        _ => outcome!(actor.apply(Application::new("damage").value("Damage", 1e3).source(other))),
    }
}

fn act(actor: &mut ActorMut<'_>, other: ActorId, verb: Verb, dice: &mut Dice) -> Outcome {
    let view = actor.view();
    let effects: Vec<_> = view.effects().map(|it| (it.handle(), it.effect())).collect();
    let specs = view.abilities().map(|spec| spec.ability());
    let specs = Vec::from_iter(specs.filter(|&it| view.catalog().abilities().name(it) != VIGIL));
    let (effect, held) = (dice.pick_any(&effects), dice.pick_any(&specs));
    let ability = learnable(dice);
    let level = dice.pick(&[1.0, 1.0, 2.0, 3.5, 0.0]);
    let again = effect.map(|it| it.1).filter(|&it| {
        let name = view.catalog().effects().name(it);
        !name.ends_with(TIE) && !name.starts_with(UNNAMED)
    });
    let unknown = |result: Result<usize, UnknownName>| {
        result.map(|n| n.to_string()).map_err(|_| "unknown_name")
    };
    match (verb, effect) {
        (Apply, _) => {
            let application = match (dice.below(11), again) {
                (0, _) => Application::new(dice.pick(&["damage", "damage", "heal"])),
                (1 | 2, Some(again)) => Application::new(again),
                (3, _) => Application::new(dice.pick(&["rally", "sting"])),
                (4, _) => {
                    Application::new(dice.pick(&["keepsake", "keepsake", BOND])).source(other)
                }
                _ => Application::new(dice.name("fx", EFFECTS).as_str()),
            };
            outcome!(actor.apply(detailed(application.level(level), other, dice)))
        }
        (Volley, _) => {
            // The odd ones have the keys that a grant cannot have.
            let landed = (1..EFFECTS).step_by(2).filter(|index| {
                let application = Application::new(format!("fx{index}").as_str());
                let application = application.level(level.max(1.0)).value("Rank", 1.0);
                !dice.one_in(3) && actor.apply(application.source(other)).is_ok()
            });
            Ok(landed.count().to_string())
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
            let attribute = dice.pick(&[ATTRIBUTES, &["Might", "Armor"]]);
            outcome!(actor.set_base(dice.pick(attribute), dice.pick(&[0.0, 2.0, 12.3, 200.0])))
        }
        (Tag, _) => outcome!(match dice.below(8) {
            0 => actor.add_tag(dice.pick(MOODS)),
            1 => actor.add_replicated_tag(dice.pick(MOODS)),
            2 => actor.add_public_tag(dice.pick(MOODS)),
            3 => actor.add_public_tag(dice.pick(PUBLIC_TAGS)),
            4 => actor.remove_tag(dice.pick(PUBLIC_TAGS)),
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
            let own = actor.view().id();
            let targets = match dice.below(8) {
                0 => vec![],
                1 => vec![other, other],
                2 | 3 => vec![other, own, other],
                _ => vec![other],
            };
            let activation = targets.into_iter().fold(activation, Activation::target);
            outcome!(actor.activate(if dice.one_in(3) {
                activation
            } else {
                activation.value("Rank", 1.0)
            }))
        }
        (Cancel, _) => unknown(actor.cancel(ability.as_str())),
        (Event | Turn, _) => {
            let tag = dice.pick(if verb == Turn { TURNS } else { EVENTS });
            let event = NewEvent::new(tag).other(other).magnitude(level);
            outcome!(actor.send_event(event.tagged(dice.pick(MOODS))))
        }
        (SetArchetype, _) => unknown(actor.set_archetype(dice.pick(ARCHETYPES)).map(|()| 0)),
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
