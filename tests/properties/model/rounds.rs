//! Which items are switched on: all start off, and come on in rounds.

use std::collections::{BTreeMap, BTreeSet};

use panoply::{ActorId, ActorView, ItemId, ItemView, Realm, SourceKey, SourceObject};

use super::formula::is_true;
use super::{LENT_ABILITY, Model};
use crate::common::{Pack, piles};

/// The outcome, for the items that have a requirement and would grant something where they lie.
#[derive(Debug, Default)]
pub(crate) struct Rounds {
    pub(crate) off: BTreeSet<ItemId>,
    /// The round in which each of the others came on, from 1.
    pub(crate) on: BTreeMap<ItemId, usize>,
    /// A round needed what the present state does not show, so this is the realm's own outcome.
    pub(crate) is_borrowed: bool,
}

impl Rounds {
    pub(crate) fn of(pack: &Pack, realm: &Realm) -> Self {
        let mut model = Model::new(pack, realm);
        let asking = model.asking();
        let (sets, mut on) = (model.switched_sets(&asking), BTreeMap::new());
        model.off.clone_from(&asking);
        let is_in_doubt = model.has_something_to_end();
        for round in 1.. {
            if model.off.is_empty() || is_in_doubt {
                break;
            }
            model.imagine(&sets);
            let met = Vec::from_iter(model.off.iter().copied().filter(|&it| model.is_met(it)));
            if met.is_empty() {
                break;
            }
            on.extend(met.into_iter().map(|item| (item, round)));
            model.off.retain(|item| !on.contains_key(item));
        }
        if is_in_doubt || model.has_asked_realm.get() {
            let (on, off): (BTreeSet<_>, _) =
                asking.iter().partition(|&&it| realm.is_usable(it).unwrap());
            return Self { off, on: on.into_iter().map(|it| (it, 1)).collect(), is_borrowed: true };
        }
        Self { off: model.off, on, is_borrowed: false }
    }

    /// The items whose formulas would hold if just these were off.
    pub(crate) fn met_without(
        pack: &Pack,
        realm: &Realm,
        off: BTreeSet<ItemId>,
    ) -> BTreeSet<ItemId> {
        let mut model = Model::new(pack, realm);
        let asking = model.asking();
        let sets = model.switched_sets(&asking);
        model.off = off;
        model.imagine(&sets);
        asking.into_iter().filter(|&it| model.is_met(it)).collect()
    }
}

/// An attribute set that an actor has only while certain items are on, and its bases.
struct SwitchedSet<'a> {
    actor: ActorView<'a>,
    name: &'static str,
    bases: Vec<(String, Option<f64>)>,
}

impl<'a> Model<'a> {
    pub(super) fn is_off(&self, pile: ItemView<'a>) -> bool {
        self.lineage(pile).any(|it| self.off.contains(&it.id()))
    }

    fn requirement(&self, pile: ItemView<'a>) -> Option<&'a str> {
        self.pack["items"][self.name(pile)]["requires"].as_str()
    }

    fn wearer(&self, pile: ItemView<'a>) -> Option<ActorView<'a>> {
        self.realm.actor(self.realm.links().actor(pile.owner())?).ok()
    }

    fn asking(&self) -> BTreeSet<ItemId> {
        let is_fed =
            |it: ItemView<'a>| self.wearer(it).is_some_and(|by| self.is_fed_by(by, it.container()));
        let useful = piles(self.realm).into_iter().filter(|&it| is_fed(it) && self.has_use(it));
        let concerned = useful.flat_map(|it| self.lineage(it));
        concerned.filter(|&it| self.requirement(it).is_some()).map(ItemView::id).collect()
    }

    fn is_met(&self, item: ItemId) -> bool {
        let pile = self.realm.inventory().item(item).unwrap();
        let (formula, numbers) = (self.requirement(pile).unwrap(), self.numbers(pile, None));
        let value = self.formula_over(self.wearer(pile).unwrap(), None, &numbers, formula);
        self.has_asked_realm.set(self.has_asked_realm.get() || value.is_none());
        value.is_some_and(is_true)
    }

    /// Works out what is in force with just `off` switched off.
    fn imagine(&mut self, sets: &[SwitchedSet<'a>]) {
        for set in sets {
            let is_there = self.grants_set(set.actor, set.name);
            let bases = set.bases.iter().cloned();
            self.bases.extend(
                bases.map(|(name, base)| ((set.actor.id(), name), base.filter(|_| is_there))),
            );
        }
        self.settle();
    }

    fn grants_set(&self, actor: ActorView<'a>, set: &str) -> bool {
        self.grants(actor, "attribute_set").iter().any(|it| it.name == set)
    }

    fn switched_sets(&mut self, asking: &BTreeSet<ItemId>) -> Vec<SwitchedSet<'a>> {
        let wearers = asking.iter().filter_map(|&it| self.wearer(self.realm.inventory().item(it)?));
        let wearers = BTreeMap::from_iter(wearers.map(|it| (it.id(), it)));
        let mut sets =
            Vec::from_iter(wearers.into_values().flat_map(|it| [(it, "Arcane"), (it, "Combat")]));
        sets.retain(|&(actor, set)| self.grants_set(actor, set));
        self.off.clone_from(asking);
        sets.retain(|&(actor, set)| !self.grants_set(actor, set));
        let switched = |(actor, name): (ActorView<'a>, _)| {
            Some(SwitchedSet { actor, name, bases: self.bases_of_granted(actor.id(), name)? })
        };
        sets.into_iter().filter_map(switched).collect()
    }

    /// `None` if the set is the actor's own. No query tells that, nor the bases of a set that is
    /// away, so this tries it on a clone.
    fn bases_of_granted(&self, id: ActorId, set: &str) -> Option<Vec<(String, Option<f64>)>> {
        let attributes = self.pack["attribute_sets"][set].as_object().unwrap();
        let mut clone = self.realm.clone();
        clone.actor_mut(id).unwrap().end_play();
        if attributes.keys().any(|it| clone.attribute(id, it.as_str()).is_some()) {
            return None;
        }
        clone.actor_mut(id).unwrap().add_attribute_set(set).unwrap();
        let base = |name: &str| {
            [self.realm, &clone].iter().find_map(|it| it.actor(id).unwrap().base(name))
        };
        Some(attributes.keys().map(|name| (name.clone(), base(name))).collect())
    }

    /// Whether switching off would end a run that owns tags, or an effect that is tied to a grant.
    fn has_something_to_end(&self) -> bool {
        let may_go = |object: Option<&SourceObject>| match object.map(SourceObject::key) {
            Some(&SourceKey::Number(id)) => {
                self.realm.inventory().item(ItemId::new(id)).is_some_and(|it| self.is_off(it))
            }
            other => other.is_some(),
        };
        let catalog = self.realm.system().catalog();
        let mut wearers =
            self.off.iter().filter_map(|&it| self.wearer(self.realm.inventory().item(it)?));
        wearers.any(|actor| {
            let ends_run = actor.abilities().filter(|it| it.is_running()).any(|it| {
                let name = catalog.abilities().name(it.ability());
                !self.pack["abilities"][name]["owned_tags"].is_null()
                    && (name == LENT_ABILITY || may_go(it.source_object()))
            });
            ends_run
                || actor.effects().any(|it| {
                    let cause =
                        &self.pack["effects"][catalog.effects().name(it.effect())]["ends_with"];
                    (cause == "grant" || cause == "activation") && may_go(it.source_object())
                })
        })
    }

    pub(super) fn check_switches(&self, rounds: &Rounds) {
        for pile in piles(self.realm) {
            let (id, formula) = (pile.id(), self.requirement(pile));
            let expected = match formula {
                None => true,
                Some(_) if rounds.off.contains(&id) => false,
                Some(_) if rounds.on.contains_key(&id) => true,
                Some(_) if self.wearer(pile).is_none() => continue,
                Some(_) => self.is_met(id),
            };
            assert_eq!(self.realm.is_usable(id), Some(expected), "{pile:?} {formula:?} {rounds:?}");
        }
    }
}
