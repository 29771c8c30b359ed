//! What items grant and weigh.

use std::collections::BTreeSet;

use panoply::{ActorId, ActorView, ContainerView, ItemView, SourceKey, owner_of};
use serde_json::Value;

use super::{Held, Model, is_under, list, names};
use crate::common::{actors, piles};

struct Placement<'a> {
    container: &'a str,
    slots: Vec<&'a str>,
    state: &'a str,
}

impl<'a> Model<'a> {
    fn name(&self, pile: ItemView<'a>) -> &'a str {
        self.realm.inventory().catalog().items().name(pile.kind())
    }

    fn layout(&self, container: ContainerView<'a>) -> &'a Value {
        &self.pack["containers"]
            [self.realm.inventory().catalog().layouts().name(container.layout_id())]
    }

    fn is_fed_by(&self, actor: ActorView<'a>, container: ContainerView<'a>) -> bool {
        let is_linked = self.realm.links().actor(container.owner()) == Some(actor.id());
        is_linked && actor.is_in_play() && actor.has_ability_system()
    }

    fn placement(&self, pile: ItemView<'a>) -> Placement<'a> {
        let (container, layout) = (pile.container(), self.layout(pile.container()));
        if let Some(host) = container.host().filter(|_| layout["inherit"] == true) {
            return self.placement(host);
        }
        let tags = self.realm.system().catalog().tags();
        let own = pile.own_state().and_then(|state| tags.name(state).rsplit('.').next());
        let selected =
            layout["selected_state"].as_str().filter(|_| container.selected() == Some(pile.slot()));
        let mut slots = pile.dynamic_tags().names(tags);
        slots.extend(layout["slots"][pile.slot()]["tag"].as_str());
        Placement {
            container: layout["type"].as_str().unwrap(),
            slots,
            state: own.or(selected).or(layout["state"].as_str()).unwrap_or("Stored"),
        }
    }

    fn passes(&self, filtered: &Value, pile: ItemView<'a>) -> bool {
        let placement = self.placement(pile);
        let any = |key: &str, held: &[&str]| {
            let mut wanted = names(&filtered[key]).peekable();
            wanted.peek().is_none()
                || wanted.any(|wanted| held.iter().any(|it| is_under(it, wanted)))
        };
        let counter =
            filtered["when"].as_str().map(|when| &when["item.".len()..when.len() - " > 0".len()]);
        any("containers", &[placement.container])
            && any("slots", &placement.slots)
            && any("states", &[placement.state])
            && counter.is_none_or(|counter| pile.counter(counter).unwrap_or(0) > 0)
    }

    /// The grants of one kind: `effect`, `ability` or `attribute_set`.
    pub(super) fn grants(&self, actor: ActorView<'a>, kind: &str) -> Vec<Held> {
        let mut piles = piles(self.realm);
        piles.retain(|pile| self.is_fed_by(actor, pile.container()));
        let mut grants = Vec::new();
        let mut give = |gift: &Value, key, level, rank| {
            grants.extend(gift[kind].as_str().map(|name| Held {
                name: name.to_owned(),
                key: Some(key),
                level,
                rank,
                stacks: 1,
                source: actor.id(),
                is_granted: true,
                is_in_force: false,
            }));
        };
        for &pile in &piles {
            let counter = |name: &str| pile.counter(name).unwrap_or(0) as f64;
            for grant in list(&self.pack["items"][self.name(pile)]["grants"]) {
                let fixed = grant["level"].as_f64().unwrap_or(1.0);
                let level = grant["level"]["counter"].as_str().map_or(fixed, counter);
                let times = if grant["stack_mode"] == "per_unit" { pile.units() } else { 1 };
                if self.passes(grant, pile) {
                    give(
                        grant,
                        SourceKey::Number(pile.id().get()),
                        level * f64::from(times),
                        counter("Rank"),
                    );
                }
            }
        }
        for (name, set) in self.pack["item_sets"].as_object().unwrap() {
            let passing = piles.iter().filter(|&&pile| self.passes(set, pile));
            let kinds: BTreeSet<_> = passing.map(|&pile| self.name(pile)).collect();
            let pieces = names(&set["pieces"]).filter(|piece| kinds.contains(piece)).count() as u64;
            for bonus in
                list(&set["bonuses"]).iter().filter(|it| it["pieces"].as_u64() <= Some(pieces))
            {
                give(
                    bonus,
                    SourceKey::Name(name.as_str().into()),
                    bonus["level"].as_f64().unwrap_or(1.0),
                    0.0,
                );
            }
        }
        grants
    }

    fn containers(&self) -> Vec<ContainerView<'a>> {
        let inventory = self.realm.inventory();
        let named =
            actors(self.realm).into_iter().flat_map(|it| inventory.containers(owner_of(it)));
        named.chain(piles(self.realm).into_iter().filter_map(ItemView::contents)).collect()
    }

    fn weight(&self, container: ContainerView<'a>) -> f64 {
        let weight = |pile: ItemView<'a>| {
            let contents = pile.contents().filter(|&it| self.layout(it)["weightless"] != true);
            let each = self.pack["items"][self.name(pile)]["weight"].as_f64().unwrap();
            each * f64::from(pile.units()) + contents.map_or(0.0, |it| self.weight(it))
        };
        container.items().map(weight).sum()
    }

    /// What containers add to an attribute.
    pub(super) fn burden(&self, actor: ActorView<'a>, attribute: &str) -> f64 {
        let mut containers = self.containers();
        containers.retain(|&it| {
            self.layout(it)["weight_attribute"] == attribute && self.is_fed_by(actor, it)
        });
        containers.into_iter().map(|container| self.weight(container)).sum()
    }

    pub(super) fn check_containers(&self, owner: ActorId) {
        let body = self.realm.links().actor(owner_of(owner));
        for container in self.containers().into_iter().filter(|it| it.owner() == owner_of(owner)) {
            let slots = &self.layout(container)["slots"];
            let provided =
                slots["attribute"].as_str().and_then(|name| self.realm.attribute(body?, name));
            let fixed = slots.as_f64().or(slots["fallback"].as_f64());
            let capacity =
                provided.or(fixed).map_or(list(slots).len(), |it| (it as usize).min(65_535));
            assert_eq!(container.capacity(), capacity, "{container:?}");
            let overflow = container.items().filter(|pile| pile.slot() >= capacity).count();
            assert_eq!(container.overflow(), overflow, "{container:?}");
            assert!((container.weight() - self.weight(container)).abs() < 1e-6, "{container:?}");
        }
    }
}
