//! A hero lives through content updates, beside a record of what it should have.

mod edition;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use panoply::save::{ActorSave, Format, Missing, Owners, RealmSave, SaveFilter, hot_reload};
use panoply::{ActorId, Learning, Realm, Remaining};
use proptest::prelude::*;

use self::edition::{ENTRIES, Edition};
use crate::common::*;
use crate::model;
use crate::saves::formats;
use crate::support::*;

/// No other attribute bounds these, so no update has a reason to change their bases.
const BASES: &[&str] = &["Fame", "Skill", "Wisdom", "Armor", "Might", "Room", "MaxHealth"];
const LEARNED: &[&str] = &["ab0", "ab1", "ab2", "ab3", "ab4"];

/// An archetype's key, and a name under it.
type Entry = (&'static str, &'static str);

#[derive(Clone, Copy, Debug)]
enum Route {
    RealmSave,
    HotReload,
    /// A checkpoint from before a hot reload.
    Restore(Missing),
    /// Onto a fresh spawn in a new realm.
    Import {
        adds_missing_sets: bool,
    },
}

struct Life {
    pack: Pack,
    realm: Realm,
    hero: ActorId,
    /// The level of each ability that it should have, or the count of anything else. What is not
    /// defined at present stays as it was last seen, and so do the bases.
    held: BTreeMap<Entry, Vec<f64>>,
    bases: BTreeMap<&'static str, f64>,
    offered: BTreeSet<Entry>,
    /// Each item and counter that a pack has had together.
    counters: BTreeSet<(String, String)>,
    /// How often it has been given a passive, each of which may add 1 to `Vigils`.
    passives_given: f64,
}

fn entries() -> impl Iterator<Item = Entry> {
    ENTRIES.iter().copied().chain(LEARNED.iter().map(|&name| ("abilities", name)))
}

fn lists(pack: &Pack, (kind, name): Entry) -> bool {
    let listed = &pack.tree["actors"]["hero"][kind];
    listed.as_array().map_or(!listed[name].is_null(), |it| it.contains(&name.into()))
}

impl Life {
    fn new(pack: Pack) -> Self {
        let realm = start(pack.content());
        let (hero, held, bases, offered, counters) =
            (actors(&realm)[0], [].into(), [].into(), [].into(), [].into());
        let mut life =
            Self { pack, realm, hero, held, bases, offered, counters, passives_given: 0.0 };
        life.expect_news(&mut []);
        life.look();
        life
    }

    fn is_defined(&self, (kind, name): Entry) -> bool {
        kind == "tags" || kind == "containers" || !self.pack.tree[kind][name].is_null()
    }

    fn found(&self, (kind, name): Entry) -> Vec<f64> {
        let hero = self.realm.actor(self.hero).unwrap();
        let count = match kind {
            "abilities" if hero.specs_of(name).next().is_none() => 0,
            "abilities" => {
                let learned = learned(&self.realm, self.hero).into_iter();
                return learned.filter(|it| it.0 == name).map(|it| it.1).collect();
            }
            "attribute_sets" => hero
                .attribute_sets()
                .filter(|&it| hero.catalog().attribute_sets().name(it) == name)
                .count(),
            "effects" => hero.effects_of(name).count(),
            "tags" => hero.tag_count(name) as usize,
            _ => self.realm.container(self.hero, name).iter().count(),
        };
        vec![1.0; count]
    }

    /// Takes what play has done as the truth.
    fn look(&mut self) {
        for entry in entries() {
            if self.is_defined(entry) {
                self.held.insert(entry, self.found(entry));
            }
        }
        let hero = self.realm.actor(self.hero).unwrap();
        self.bases.extend(BASES.iter().filter_map(|&name| Some((name, hero.base(name)?))));
    }

    fn check_bases(&self) {
        let hero = self.realm.actor(self.hero).unwrap();
        for (&name, &base) in &self.bases {
            assert!(
                hero.base(name).is_none_or(|found| found == base),
                "{name} is {:?}, not {base}",
                hero.base(name)
            );
        }
    }

    /// The game gives or takes one of the things that an archetype can give too.
    fn give_or_take(&mut self, dice: &mut Dice) {
        let entry @ (kind, name) = dice.pick(ENTRIES);
        if !self.is_defined(entry) {
            return;
        }
        let has = !self.found(entry).is_empty();
        let mut hero = self.realm.actor_mut(self.hero).unwrap();
        match (kind, has) {
            ("abilities", true) => _ = hero.forget(name).unwrap(),
            ("abilities", false) => {
                self.passives_given += f64::from(name.starts_with(VIGIL));
                hero.learn(Learning::new(name).level(3.0)).unwrap();
            }
            ("attribute_sets", true) => {
                hero.remove_attribute_set(name).unwrap();
                self.bases.retain(|&base, _| self.pack.tree[kind][name][base].is_null());
            }
            ("attribute_sets", false) => hero.add_attribute_set(name).unwrap(),
            ("effects", true) => _ = hero.remove_all(name).unwrap(),
            ("effects", false) => _ = hero.apply(name).unwrap(),
            ("tags", true) => hero.remove_tag(name).unwrap(),
            ("tags", false) => hero.add_tag(name).unwrap(),
            _ => {}
        }
        if kind == "attribute_sets" {
            self.check_bases();
        }
    }

    fn live_on(&mut self, dice: &mut Dice) {
        use Verb::*;

        match (dice.below(6), Step::random(dice)) {
            (0, _) => self.give_or_take(dice),
            (1, _) => {
                _ = self
                    .realm
                    .actor_mut(self.hero)
                    .unwrap()
                    .set_base(dice.pick(BASES), dice.below(9) as f64 + 1.0)
            }
            (_, Step { verb: Despawn | Reshape | SetArchetype, .. }) => {}
            (_, step) => play_on(&mut self.realm, &[step]),
        }
        self.look();
    }

    /// Adds to the record, and to `piles`, what the present pack is the first to give.
    fn expect_news(&mut self, piles: &mut [Goods]) {
        for entry @ (_, name) in entries() {
            let held = self.held.entry(entry).or_default();
            if lists(&self.pack, entry) && self.offered.insert(entry) && held.is_empty() {
                held.push(1.0);
                self.passives_given += f64::from(name.starts_with(VIGIL));
            }
        }
        for (item, definition) in self.pack.tree["items"].as_object().unwrap() {
            for (counter, value) in definition["counters"].as_object().into_iter().flatten() {
                if self.counters.insert((item.clone(), counter.clone())) {
                    for pile in piles.iter_mut().filter(|pile| pile.name == *item) {
                        pile.counters.insert(counter.clone(), value.as_i64().unwrap());
                    }
                }
            }
        }
    }

    /// An import takes no set from the actor that it is laid over, and adds one only if asked to.
    fn expect_sets_of_a_spawn(&mut self, pack: &Pack, adds_missing_sets: bool) {
        for entry @ (kind, name) in entries().filter(|it| it.0 == "attribute_sets") {
            if lists(pack, entry) {
                self.held.insert(entry, vec![1.0]);
            } else if !adds_missing_sets && self.held.insert(entry, vec![]) != Some(vec![]) {
                self.offered.remove(&entry);
                self.bases.retain(|&base, _| pack.tree[kind][name][base].is_null());
            }
        }
    }

    /// The hero's applied effects, with no more time left than `pack` allows. An update or a journey
    /// may take away what an effect ends with, so such effects are left to the model.
    fn effects(&self, pack: Option<&Pack>) -> Vec<(String, u32, Remaining)> {
        let hero = self.realm.actor(self.hero).unwrap();
        sorted(hero.effects().filter(|it| !it.is_granted()).filter_map(|effect| {
            let name = hero.catalog().effects().name(effect.effect());
            let definition = pack
                .map(|it| &it.tree["effects"][name])
                .filter(|it| it["stacking"]["duration"] != "extend");
            let longest =
                definition.and_then(|it| it["duration"].as_f64()).map(Duration::from_secs_f64);
            let left =
                effect.remaining().min(longest.map_or(Remaining::Infinite, Remaining::Finite));
            let written = &self.pack.tree["effects"][name];
            (name != "boon" && !written.is_null() && written["ends_with"].is_null())
                .then(|| (name.to_owned(), effect.stacks(), left))
        }))
    }

    fn update(&mut self, pack: Pack, route: Route, format: Format) {
        let (mut piles, effects) = (goods(&self.realm, self.hero), self.effects(Some(&pack)));
        let adds_missing_sets = matches!(route, Route::Import { adds_missing_sets: true });
        let filter = if adds_missing_sets {
            SaveFilter::new().add_missing_sets()
        } else {
            SaveFilter::new()
        };
        let save =
            ActorSave::filtered(&self.realm, self.hero, &filter, Owners::Own, format).unwrap();
        let content = pack.content();
        let save = ActorSave::from_bytes(&save.to_bytes()).unwrap();
        match route {
            Route::Import { .. } if !pack.tree["actors"]["hero"].is_null() => {
                self.realm = start(content);
                self.hero = self.realm.spawn("hero").unwrap();
                save.import_with(&mut self.realm, self.hero, Missing::Remove).unwrap();
                self.expect_sets_of_a_spawn(&pack, adds_missing_sets);
            }
            Route::RealmSave | Route::Import { .. } => {
                let bytes = RealmSave::of(&self.realm, format).to_bytes();
                self.realm = RealmSave::from_bytes(&bytes).unwrap().load(content).unwrap().0;
            }
            Route::HotReload => drop(hot_reload(&mut self.realm, &content).unwrap()),
            Route::Restore(missing) => {
                hot_reload(&mut self.realm, &content).unwrap();
                save.restore_with(&mut self.realm, self.hero, missing).unwrap();
            }
        }
        self.pack = pack;
        self.expect_news(&mut piles);

        assert_same_lines(&goods(&self.realm, self.hero), &piles);
        assert_same_lines(&self.effects(None), &effects);
        for entry in entries().filter(|&it| self.is_defined(it)) {
            assert_eq!(self.found(entry), self.held[&entry], "{entry:?} by {route:?}");
        }
        self.check_bases();
        assert!(
            self.realm.attribute(self.hero, "Vigils").unwrap() <= self.passives_given,
            "by {route:?}"
        );
        model::check_lives(&self.pack, &self.realm);
        self.look();
    }
}

fn routes() -> impl Strategy<Value = Route> {
    let import = any::<bool>().prop_map(|adds_missing_sets| Route::Import { adds_missing_sets });
    let restore =
        prop::sample::select(&[Missing::Keep, Missing::Remove][..]).prop_map(Route::Restore);
    prop_oneof![Just(Route::RealmSave), Just(Route::HotReload), restore, import]
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn updates_lose_nothing_give_their_news_once_and_bring_back_nothing_that_was_taken(
        mut original in calm_packs(), format in formats(), last in routes(),
        updates in prop::collection::vec((routes(), any::<u64>().no_shrink()), 2..6),
    ) {
        // An item that is gone takes its tags along, and these would end effects for that.
        original.strip("effects", &["remove_if"]);
        let (mut edition, mut life) = (Edition::default(), Life::new(Edition::default().of(&original)));
        for (route, roll) in updates {
            let dice = &mut Dice::new(roll);
            (0..30).for_each(|_| life.live_on(dice));
            edition = edition.next(dice);
            life.update(edition.of(&original), route, format);
        }
        life.update(edition.whole().of(&original), last, format);
        model::check(&life.pack, &life.realm);
    }
}
