//! Journeys and mail between two realms, and checkpoints within one, neither double nor lose.

use std::collections::BTreeMap;
use std::time::Duration;

use panoply::save::{ActorSave, Format, Missing};
use panoply::{
    ActiveEffect, ActorId, Application, Data, ExtractedItem, GearSource, Realm, Transaction,
    owner_of,
};
use proptest::prelude::*;

use crate::common::*;
use crate::model;
use crate::saves::{formats, reloaded};
use crate::support::*;

/// Two realms that loaded one pack apart, and a traveller who is in the first of them.
struct World {
    pack: Pack,
    format: Format,
    realms: [Realm; 2],
    /// The traveller's body in each realm, if it has had one there.
    bodies: [Option<ActorId>; 2],
    keepsakes_given: u64,
}

/// An effect that was applied with a number of its own, and reads its source.
#[derive(Debug)]
struct Keepsake {
    is_own: bool,
    has_source: bool,
    value: Option<f64>,
}

fn keepsakes(realm: &Realm, id: Option<ActorId>) -> BTreeMap<u64, Keepsake> {
    let mut found = BTreeMap::new();
    let Some(actor) = id.and_then(|id| realm.actor(id).ok()) else { return found };
    for effect in actor.effects_of("keepsake") {
        let context = effect.spec().context();
        let Some(number) = context.payload().and_then(|it| it.get().ok()) else { continue };
        let keepsake = Keepsake {
            is_own: context.source() == id,
            has_source: context.source().is_some_and(|it| realm.actor(it).is_ok()),
            value: modifier_of(actor, effect.handle(), "MaxShield"),
        };
        assert!(found.insert(number, keepsake).is_none(), "{actor:?} has keepsake {number} twice");
    }
    found
}

#[track_caller]
fn assert_gone_sources_keep_their_values(
    before: &BTreeMap<u64, Keepsake>,
    after: &BTreeMap<u64, Keepsake>,
) {
    for (number, now) in after.iter().filter(|it| !it.1.has_source) {
        assert_eq!(now.value, before[number].value, "keepsake {number}");
    }
}

/// Whether an effect is sure to arrive, because it ends with nothing that may stay behind.
fn travels(pack: &Pack, realm: &Realm, id: ActorId, effect: ActiveEffect<'_>) -> bool {
    let name = realm.system().catalog().effects().name(effect.effect());
    let is_own = effect.spec().context().source() == Some(id);
    let item =
        effect.source_object().and_then(|it| realm.inventory().item(GearSource::of(it).item()?));
    match pack.tree["effects"][name]["ends_with"].as_str() {
        None => true,
        Some("source") => is_own,
        Some("grant") => {
            is_own && name.ends_with(TIE) && item.is_some_and(|it| it.owner() == owner_of(id))
        }
        Some(_) => false,
    }
}

/// What an actor save is meant to carry, apart from items.
fn character(pack: &Pack, realm: &Realm, id: ActorId) -> Vec<String> {
    let actor = realm.actor(id).unwrap();
    let catalog = actor.catalog();
    let effects =
        actor.effects().filter(|&it| !it.is_granted() && travels(pack, realm, id, it)).map(|it| {
            let (spec, is_own) = (it.spec(), it.spec().context().source() == Some(id));
            let facts = (
                spec.level(),
                it.stacks(),
                (it.remaining(), it.absorb()),
                is_own,
                spec.context().payload(),
            );
            format!("{} {facts:?}", catalog.effects().name(it.effect()))
        });
    let abilities = learned(realm, id).into_iter().map(|(name, level)| format!("{name} {level}"));
    let tags = ["Mood", "Kind"].map(|tag| format!("{tag} {}", actor.tag_count(tag)));
    sorted(effects.chain(abilities).chain(tags))
}

fn units<'a>(piles: impl IntoIterator<Item = (&'a str, u32)>) -> BTreeMap<String, u32> {
    let mut totals = BTreeMap::new();
    for (name, units) in piles {
        *totals.entry(name.to_owned()).or_default() += units;
    }
    totals
}

/// The units of each item that are in a realm, or in the game's hands.
fn units_in(realm: &Realm, hands: &[ExtractedItem]) -> BTreeMap<String, u32> {
    let items = realm.inventory().catalog().items();
    let lying = piles(realm).into_iter().map(|it| (items.name(it.kind()), it.units()));
    units(lying.chain(unpacked(hands).into_iter().map(|it| (it.name(), it.units()))))
}

impl World {
    /// Realms that start at the same moment have twins: actors with the same id and stamp.
    fn new(pack: Pack, format: Format, has_twins: bool) -> Self {
        let mut abroad = Realm::new(pack.renumbered_content());
        abroad.tick(Duration::from_millis(if has_twins { 0 } else { 77 })).unwrap();
        let realms = [start(pack.content()), populate(abroad)];
        let bodies = [Some(actors(&realms[0])[0]), None];
        Self { pack, format, realms, bodies, keepsakes_given: 0 }
    }

    fn body(&self, side: usize) -> Option<ActorId> {
        self.bodies[side].filter(|&it| self.realms[side].actor(it).is_ok())
    }

    fn traveller(&mut self) -> ActorId {
        let body = self.body(0).unwrap_or_else(|| self.realms[0].spawn("hero").unwrap());
        *self.bodies[0].insert(body)
    }

    fn play(&mut self, side: usize, step: Step) {
        let (realm, body) = (&mut self.realms[side], self.bodies[side]);
        let before = keepsakes(realm, body);
        play_on(realm, &[step]);
        assert_gone_sources_keep_their_values(&before, &keepsakes(realm, body));
    }

    fn give_keepsake(&mut self, dice: &mut Dice) {
        let (traveller, realm) = (self.traveller(), &mut self.realms[0]);
        self.keepsakes_given += 1;
        let (source, number) =
            (dice.pick(&actors(realm)), Data::new(&self.keepsakes_given).unwrap());
        let keepsake = Application::new("keepsake").source(source).payload(number);
        realm.actor_mut(traveller).unwrap().apply(keepsake).unwrap();
    }

    /// Takes the traveller across, onto the body that it left there or onto a fresh spawn.
    fn journey(&mut self, dice: &mut Dice, missing: Missing) {
        let traveller = self.traveller();
        let left_behind = self.body(1).filter(|_| !dice.one_in(4));
        let [from, to] = &mut self.realms;
        let body = left_behind.unwrap_or_else(|| to.spawn("hero").unwrap());
        let bytes = ActorSave::of(from, traveller, self.format).unwrap().to_bytes();
        let (save, before) = (ActorSave::from_bytes(&bytes).unwrap(), to.clone());
        let arrived = save.import_with(to, body, missing).unwrap();

        let (carried, brought) = (keepsakes(from, Some(traveller)), keepsakes(to, Some(body)));
        let mut had = keepsakes(&before, Some(body));
        for (number, keepsake) in &carried {
            assert_eq!(brought.get(number).map(|it| it.is_own), Some(keepsake.is_own), "{number}");
        }
        had.extend(carried);
        assert_gone_sources_keep_their_values(&had, &brought);
        let handed_back = unpacked(&arrived.removed).into_iter().map(|it| (it.name(), it.units()));
        assert_eq!(
            units(handed_back),
            units(goods(&before, body).iter().map(|it| (&*it.name, it.units)))
        );
        model::check(&self.pack, to);

        self.bodies[1] = Some(body);
        self.realms.reverse();
        self.bodies.reverse();
    }

    /// Sends a pile across as JSON.
    fn mail(&mut self, dice: &mut Dice) {
        let [from, to] = &mut self.realms;
        let (Some(pile), Some(receiver)) =
            (dice.pick_any(&piles(from)), dice.pick_any(&actors(to)))
        else {
            return;
        };
        let Ok(bag) = to.container(receiver, "bag") else { return };
        let (id, sent, there) = (pile.id(), Goods::of(from, pile), units_in(to, &[]));
        let here = units_in(from, &[]);
        let parcels =
            Vec::from_iter(from.commit(&Transaction::new().extract(id)).unwrap().into_extracted());
        assert_eq!(units_in(from, &parcels), here);

        let letter = serde_json::to_string(&parcels[0]).unwrap();
        let parcel: ExtractedItem = serde_json::from_str(&letter).unwrap();
        let expected = units_in(to, &parcels);
        match to.commit(&Transaction::new().import(&parcel, bag)) {
            Ok(receipt) => {
                let mut arrived =
                    Goods::of(to, to.inventory().item(receipt.item(0).unwrap()).unwrap());
                // It may have joined a pile that was there.
                (arrived.place, arrived.units) = (sent.place.clone(), sent.units);
                assert_eq!((arrived, units_in(to, &[])), (sent, expected));
            }
            Err(_) => assert_eq!(units_in(to, &[]), there),
        }
        model::check(&self.pack, to);
    }

    /// Something happens on either side of the border.
    fn pass_time(&mut self, dice: &mut Dice) {
        match dice.below(10) {
            0 | 1 => self.give_keepsake(dice),
            2 => {
                let realm = &mut self.realms[dice.below(2)];
                *realm = reloaded(realm, self.format, realm.content().clone());
            }
            3 => self.play(
                0,
                Step {
                    verb: dice.pick(&[Verb::Despawn, Verb::Fate, Verb::Spawn]),
                    roll: dice.roll(),
                },
            ),
            _ => self.play(dice.pick(&[0, 0, 1]), Step::random(dice)),
        }
    }
}

/// Packs in which an arrival sets nothing off, so that the traveller must arrive just as it left.
fn still_packs() -> impl Strategy<Value = Pack> {
    calm_packs().prop_map(|mut pack| {
        pack.strip("effects", &["remove_if", "grants_abilities"]);
        pack.tree["abilities"][VIGIL]["activate_on_grant"] = true.into();
        pack
    })
}

fn rolls(most: usize) -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(any::<u64>().no_shrink(), most / 2..=most)
}

proptest! {
    #![proptest_config(config(5))]

    #[test]
    fn no_journey_doubles_an_effect_or_changes_what_it_reads(
        pack in packs(), format in formats(), has_twins: bool, rolls in rolls(70),
    ) {
        let mut world = World::new(pack, format, has_twins);
        for dice in &mut rolls.into_iter().map(Dice::new).collect::<Vec<_>>() {
            match dice.below(14) {
                0 => world.journey(dice, Missing::Remove),
                1 | 2 => world.journey(dice, Missing::Keep),
                _ => world.pass_time(dice),
            }
        }
    }

    #[test]
    fn a_traveller_and_a_parcel_arrive_as_they_left(
        pack in still_packs(), format in formats(), has_twins: bool, rolls in rolls(70),
    ) {
        let mut world = World::new(pack, format, has_twins);
        for dice in &mut rolls.into_iter().map(Dice::new).collect::<Vec<_>>() {
            match dice.below(14) {
                0 | 1 => {
                    world.journey(dice, Missing::Remove);
                    let sides = [0, 1].map(|side| (&world.realms[side], world.bodies[side].unwrap()));
                    let [arrived, left] = sides.map(|(realm, id)| (goods(realm, id), character(&world.pack, realm, id)));
                    assert_same_lines(&arrived.0, &left.0);
                    assert_same_lines(&arrived.1, &left.1);
                    assert_eq!(sides[0].0.attribute(sides[0].1, "Vigils"), Some(1.0));
                    let arrived = sides[0].0.actor(sides[0].1).unwrap();
                    assert_eq!(arrived.effects_of("vigil_tie").count(), arrived.runs_of(VIGIL).count());
                }
                2 | 3 => world.mail(dice),
                _ => world.pass_time(dice),
            }
        }
    }

    #[test]
    fn a_journey_there_and_straight_back_changes_nothing(
        mut pack in still_packs(), format in formats(), has_twins: bool, rolls in rolls(60),
    ) {
        // The body abroad would add what its archetype gives to what the traveller brings.
        pack.strip("actors", &["effects", "tags", "abilities"]);
        let mut world = World::new(pack, format, has_twins);
        rolls.iter().for_each(|&roll| world.pass_time(&mut Dice::new(roll)));
        let (traveller, [home, abroad]) = (world.traveller(), &mut world.realms);
        let (before, guest) = ((goods(home, traveller), character(&world.pack, home, traveller)), abroad.spawn("hero").unwrap());
        for _ in 0..2 {
            ActorSave::of(home, traveller, format).unwrap().import(abroad, guest).unwrap();
            assert_same_lines(&character(&world.pack, abroad, guest), &before.1);
            ActorSave::of(abroad, guest, format).unwrap().import(home, traveller).unwrap();
            assert_same_lines(&goods(home, traveller), &before.0);
            assert_same_lines(&character(&world.pack, home, traveller), &before.1);
        }
    }

    #[test]
    fn checkpoints_among_trades_never_add_a_unit(pack in calm_packs(), format in formats(), rolls in rolls(120)) {
        use Verb::*;

        let mut realm = start(pack.content());
        let (all, most, mut checkpoints) = (actors(&realm), units_in(&realm, &[]), Vec::new());
        for dice in &mut rolls.into_iter().map(Dice::new).collect::<Vec<_>>() {
            let (actor, mut hands) = (dice.pick(&all), Vec::new());
            match (dice.below(12), checkpoints.len()) {
                (0 | 1, _) => checkpoints.push((actor, ActorSave::of(&realm, actor, format).unwrap())),
                (2 | 3, count @ 1..) => {
                    let (saved, save) = &checkpoints[count - 1 - dice.below(count.min(4))];
                    // The first three have an ability system, which the last one's save can do without.
                    let onto = if dice.one_in(6) { dice.pick(&all[..3]) } else { *saved };
                    let before = realm.clone();
                    match save.restore(&mut realm, onto) {
                        Ok(restored) => hands = restored.removed,
                        Err(error) => {
                            assert_eq!(error.reason(), "duplicate_item");
                            assert_same_lines(&state(&before), &state(&realm));
                        }
                    }
                }
                (4, _) if dice.one_in(3) => realm = reloaded(&realm, format, realm.content().clone()),
                _ => {
                    let verb = dice.pick(&[Move, Transfer, Transfer, Equip, Swap, Split, Split, Merge, Merge, Stow, Barter, Barter]);
                    play_on(&mut realm, &[Step { verb, roll: dice.roll() }]);
                }
            }
            for (item, units) in units_in(&realm, &hands) {
                assert!(units <= most[&item], "{units} of {item}, from {}", most[&item]);
            }
            // What a restore hands back is dropped for somebody to pick up.
            for (pile, bag) in hands.iter().zip(std::iter::repeat(realm.container(all[1], "bag").unwrap())) {
                let _ = realm.commit(&Transaction::new().insert(pile, bag));
            }
        }
        model::check(&pack, &realm);
    }
}
