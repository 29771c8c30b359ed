//! Random commands of every kind. They hold interned ids wherever a typed call can.

use std::time::Duration;

use panoply::command::{Command, ContainerPath, OfActor};
use panoply::save::SaveFilter;
use panoply::*;

use super::clocks::TURNS;
use super::effects::{ATTRIBUTES, EFFECTS, EVENTS, INPUTS, MOODS, learnable};
use super::gear::ARCHETYPES;
use super::loot::loot;
use super::step::detailed;
use super::{Dice, Step, Verb, actors, deal, piles, transaction};

/// A command over what the realm has, and the piles that lie on the `ground` outside it.
pub(crate) fn command(realm: &Realm, ground: &[ExtractedItem], dice: &mut Dice) -> Command {
    let Some(actor) = dice.pick_any(&actors(realm)) else {
        return Command::Spawn(dice.pick(ARCHETYPES).into());
    };
    let chosen = match dice.below(10) {
        0 => deal(realm, &Step { verb: dice.pick(Verb::DEALS), roll: dice.roll() })
            .map(Command::TypedDeal),
        1..4 => on_items(realm, actor, ground, dice).map(Command::Transaction),
        // A larger wardrobe takes too long to try.
        4 if realm.inventory().items(owner_of(actor)).count() <= 6 && dice.one_in(8) => {
            let container = ContainerPath::Named(owner_of(actor), "worn".into());
            Some(Command::Best { container, formula: format!("target.{}", dice.pick(ATTRIBUTES)) })
        }
        5 if dice.one_in(4) => in_the_world(realm, actor, dice),
        _ => on_actor(realm.actor(actor).unwrap(), dice.pick(&actors(realm)), dice),
    };
    chosen.unwrap_or(Command::tick(Duration::from_nanos(dice.roll() % 2_000_000_000)))
}

fn in_the_world(realm: &Realm, actor: ActorId, dice: &mut Dice) -> Option<Command> {
    let drop = |what: GroundDrop, dice: &mut Dice| {
        Command::DropOnGround(what.archetype(dice.pick(ARCHETYPES)))
    };
    Some(match dice.below(6) {
        0 => drop(GroundDrop::pile(dice.pick_any(&piles(realm))?.id()).at([1.0; 3]), dice),
        1 => drop(GroundDrop::loot(loot(dice, actor)).only_for([actor]), dice),
        2 => Command::Respawn { actor, keep: None },
        3 => Command::Respawn { actor, keep: Some(SaveFilter::new().except_tags(["Mood"])) },
        4 => {
            Command::ChangeLevel { travellers: actors(realm).split_off(dice.below(2)), keep: None }
        }
        _ => {
            let spec =
                realm.system().make_spec(Application::new(dice.name("fx", EFFECTS)).source(actor));
            Command::ApplySpec {
                actor: dice.pick(&actors(realm)),
                spec: realm.save_spec(&spec.ok()?),
            }
        }
    })
}

fn on_items(
    realm: &Realm,
    actor: ActorId,
    ground: &[ExtractedItem],
    dice: &mut Dice,
) -> Option<Transaction> {
    let (new, catalog) = (Transaction::new(), realm.inventory().catalog());
    let (bag, pile) = (realm.container(actor, "bag").ok(), dice.pick_any(&piles(realm)));
    Some(match dice.below(12) {
        0 => new.insert(&dice.pick_any(ground)?, bag?),
        1 => new.extract(pile?.id()),
        2 => {
            new.set_counter(pile?.id(), catalog.value_names().intern("Serial"), dice.roll() as i64)
        }
        3 => {
            let made = ItemRef::ResultOf(0);
            let endless = NewItem::new(pile?.kind()).units(u64::MAX);
            let tag = catalog.tags().intern(dice.pick(MOODS)).unwrap();
            new.give(bag?, pile?.kind())
                .set_tags(made, [tag])
                .give_partial(made.contents(), endless)
        }
        4 => new.equip(pile?.id(), pile?.container().id().slot(pile?.slot_tag()?)),
        5 => transaction(realm, &Step { verb: Verb::Trade, roll: dice.roll() })?,
        6 => new.set_instance(pile?.id(), Data::new(&(dice.roll(), 1.0)).unwrap()),
        _ => transaction(realm, &Step { verb: dice.pick(Verb::ON_ITEMS), roll: dice.roll() })?,
    })
}

fn on_actor(view: ActorView<'_>, other: ActorId, dice: &mut Dice) -> Option<Command> {
    use Command::*;

    let (actor, catalog) = (view.id(), view.catalog());
    let of = |name: &str| OfActor { actor, name: name.into() };
    let active = dice.pick_any(&Vec::from_iter(view.effects()));
    let spec = dice.pick_any(&Vec::from_iter(view.abilities()));
    let (effect, ability, input) = (dice.name("fx", EFFECTS), learnable(dice), dice.pick(INPUTS));
    let (level, stacks) = (dice.pick(&[1.0, 2.0, 3.5, f64::NAN]), dice.pick(&[None, Some(1)]));
    let (mood, rank) = (dice.pick(MOODS), catalog.value_names().intern("Rank"));
    Some(match dice.below(56) {
        0 => Seed(dice.roll()),
        1 => Spawn(dice.pick(ARCHETYPES).into()),
        2 => Despawn(actor),
        3 => AddContainer { actor, name: dice.name("bank", 3), layout: "pouch".into() },
        4 => Link { owner: other, actor },
        5 => Unlink(actor),
        6 => Reconcile(actor),
        7 => EndPlay(actor),
        8 => BeginPlay(actor),
        9 => SetReplication { actor, mode: ReplicationMode::Full },
        10 => AddAbilitySystem(of("hero")),
        11 => AddAttributeSet(of("Combat")),
        12 => RemoveAttributeSet(of("Combat")),
        13 => SetBase { actor, attribute: dice.pick(ATTRIBUTES).into(), value: level / 3.0 },
        14 => SetBase { actor, attribute: dice.pick(&["Health", "Stamina"]).into(), value: 0.0 },
        15 => AddTag(of(mood)),
        16 => AddReplicatedTag(of(mood)),
        17 => RemoveTag(of(mood)),
        18 => RemoveEffects { actor, effect, stacks },
        19 => RemoveEffect { effect: active?.handle(), stacks },
        20 => Dispel(of(mood)),
        21 => SetEffectLevel { effect: active?.handle(), level },
        22 => SetEffectValue { effect: active?.handle(), name: "Rank".into(), value: level },
        23 | 24 => {
            let learning = Learning::new(catalog.abilities().id(&ability)?).level(level);
            Learn { actor, learning: learning.input(catalog.inputs().intern(input)) }
        }
        25 => Forget(of(&ability)),
        26 => ForgetSpec(spec?.handle()),
        27 => BindInput { spec: spec?.handle(), input: input.into() },
        28 => ReleaseInput(of(input)),
        29 => Cancel(of(&ability)),
        30 => CancelRun(view.runs().next()?.0),
        31 => {
            let [tag, mood] = [dice.pick(&[EVENTS, TURNS].concat()), mood]
                .map(|it| catalog.tags().intern(it).unwrap());
            let event = NewEvent::new(tag).tagged(mood).other(other).magnitude(level);
            SendEvent { actor, event: event.payload(Data::new(&()).unwrap()), allow_gone: false }
        }
        32..38 => {
            let (activation, once_at_level) = match dice.below(4) {
                0 => (Activation::by_input(catalog.inputs().intern(input)), None),
                1 => (Activation::by_spec(spec?.handle()), None),
                2 => (Activation::new(ability), Some(level)),
                _ => (Activation::new(spec?.ability()), None),
            };
            let activation = activation.target(other).target(dice.pick(&[other, other, actor]));
            let activation = activation.value(rank, 0.1).location([1.0, 0.1, -0.0]);
            Activate { actor, activation, once_at_level, allow_gone: false }
        }
        38..47 => {
            let again = active.map(ActiveEffect::effect).filter(|_| dice.one_in(3));
            let name = dice.pick(&["damage", &effect, &effect, &effect]);
            let application = Application::new(again.or(catalog.effects().id(name))?).level(level);
            Apply { actor, application: detailed(application.value(rank, 1.0), other, dice) }
        }
        47 => AddPublicTag(of(mood)),
        48 => SetArchetype(of(dice.pick(ARCHETYPES))),
        49 => SetBase { actor, attribute: "Health".into(), value: 60.0 },
        50 => Random,
        51 => Drop {
            into: ContainerPath::Named(owner_of(actor), "bag".into()),
            loot: loot(dice, other),
        },
        52 => RollLoot(loot(dice, other)),
        _ => return None,
    })
}
