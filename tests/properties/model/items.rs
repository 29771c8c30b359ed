//! What items grant and weigh.

use std::collections::BTreeSet;

use panoply::{ActorId, ActorView, ContainerView, ItemView, SourceKey, owner_of};
use serde_json::Value;

use super::formula::is_true;
use super::sheet::value;
use super::{Held, Model, Numbers, is_under, list, names};
use crate::common::{UNNAMED, actors, piles};

struct Placement<'a> {
    container: &'a str,
    slots: Vec<&'a str>,
    state: &'a str,
}

/// A grant that passes its filters.
struct Offer<'a> {
    grant: &'a Value,
    affix: Option<&'a str>,
    /// Where its modifiers are written, if it has them in place of an effect.
    place: Option<String>,
}

impl<'a> Model<'a> {
    pub(super) fn name(&self, pile: ItemView<'a>) -> &'a str {
        self.realm.inventory().catalog().items().name(pile.kind())
    }

    fn layout(&self, container: ContainerView<'a>) -> &'a Value {
        &self.pack["containers"]
            [self.realm.inventory().catalog().layouts().name(container.layout_id())]
    }

    pub(super) fn is_fed_by(&self, actor: ActorView<'a>, container: ContainerView<'a>) -> bool {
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

    fn passes(&self, filtered: &Value, pile: ItemView<'a>, affix: Option<&str>) -> bool {
        let placement = self.placement(pile);
        let any = |key: &str, held: &[&str]| {
            let mut wanted = names(&filtered[key]).peekable();
            wanted.peek().is_none()
                || wanted.any(|wanted| held.iter().any(|it| is_under(it, wanted)))
        };
        any("containers", &[placement.container])
            && any("slots", &placement.slots)
            && any("states", &[placement.state])
            && filtered["when"]
                .as_str()
                .is_none_or(|it| is_true(value(it, &self.numbers(pile, affix))))
    }

    /// The pile, and each from which it takes its place.
    pub(super) fn lineage(&self, pile: ItemView<'a>) -> impl Iterator<Item = ItemView<'a>> {
        std::iter::successors(Some(pile), |it| {
            it.container().host().filter(|_| self.layout(it.container())["inherit"] == true)
        })
    }

    /// What a pile and its affixes would grant where it lies.
    fn offers(&self, pile: ItemView<'a>) -> Vec<Offer<'a>> {
        let affixes = self.affixes(pile).into_iter().map(|it| ("affixes", it, Some(it)));
        let mut offers = Vec::new();
        for (table, name, affix) in [("items", self.name(pile), None)].into_iter().chain(affixes) {
            let giver = &self.pack[table][name];
            for (at, grant) in list(&giver["grants"]).iter().enumerate() {
                if self.passes(grant, pile, affix) {
                    let place =
                        grant.get("modifiers").map(|_| format!("{table}.{name}.grants[{at}]"));
                    offers.push(Offer { grant, affix, place });
                }
            }
            if !giver["bonuses"].is_null()
                && ["Equipped", "Held"].contains(&self.placement(pile).state)
            {
                let place = Some(format!("{table}.{name}.bonuses"));
                offers.push(Offer { grant: &Value::Null, affix, place });
            }
        }
        offers
    }

    /// Whether it would grant anything where it lies, or count in a set.
    pub(super) fn has_use(&self, pile: ItemView<'a>) -> bool {
        let mut sets = self.pack["item_sets"].as_object().unwrap().values();
        !self.offers(pile).is_empty()
            || sets.any(|set| {
                names(&set["pieces"]).any(|it| it == self.name(pile))
                    && self.passes(set, pile, None)
            })
    }

    /// The grants of one kind: `effect`, `ability` or `attribute_set`.
    pub(super) fn grants(&self, actor: ActorView<'a>, kind: &str) -> Vec<Held> {
        let mut piles = piles(self.realm);
        piles.retain(|&pile| self.is_fed_by(actor, pile.container()) && !self.is_off(pile));
        let mut grants = Vec::new();
        let held = |name: &str, key, level| Held {
            name: name.to_owned(),
            pointer: None,
            key: Some(key),
            level,
            numbers: Numbers::new(),
            stacks: 1,
            source: actor.id(),
            applied: None,
            is_in_force: false,
        };
        for &pile in &piles {
            let counter = |name: &str| pile.counter(name).unwrap_or(0) as f64;
            for Offer { grant, affix, place } in self.offers(pile) {
                let place = place.filter(|_| kind == "effect");
                let unnamed = place.as_ref().map(|place| format!("{UNNAMED}{place}"));
                let Some(name) = unnamed.as_deref().or(grant[kind].as_str()) else { continue };
                let fixed = grant["level"].as_f64().unwrap_or(1.0);
                let roll = |name| Some(pile.roll(affix?, name)? as f64);
                let level = grant["level"]["counter"].as_str();
                let level = level.map_or(fixed, |name| roll(name).unwrap_or(counter(name)));
                let times = if grant["stack_mode"] == "per_unit" { pile.units() } else { 1 };
                let mut numbers = self.numbers(pile, affix);
                if place.is_none() {
                    let rolls = numbers.clone().into_iter().filter(|it| it.0.starts_with("roll."));
                    numbers
                        .extend(rolls.map(|(name, roll)| (name.replace("roll.", "item."), roll)));
                }
                grants.push(Held {
                    pointer: place
                        .map(|it| format!("/{}", it.replace(['.', '['], "/").replace(']', ""))),
                    numbers,
                    ..held(name, SourceKey::Number(pile.id().get()), level * f64::from(times))
                });
            }
        }
        for (name, set) in self.pack["item_sets"].as_object().unwrap() {
            let passing = piles.iter().filter(|&&pile| self.passes(set, pile, None));
            let kinds: BTreeSet<_> = passing.map(|&pile| self.name(pile)).collect();
            let pieces = names(&set["pieces"]).filter(|piece| kinds.contains(piece)).count() as u64;
            for bonus in
                list(&set["bonuses"]).iter().filter(|it| it["pieces"].as_u64() <= Some(pieces))
            {
                let (key, level) = (SourceKey::Name(name.as_str().into()), bonus["level"].as_f64());
                grants.extend(bonus[kind].as_str().map(|it| held(it, key, level.unwrap_or(1.0))));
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
        let mut layouts = self.pack["containers"].as_object().unwrap().values();
        if layouts.all(|it| it["weight_attribute"] != attribute) {
            return 0.0;
        }
        let mut containers = self.containers();
        containers.retain(|&it| {
            self.layout(it)["weight_attribute"] == attribute && self.is_fed_by(actor, it)
        });
        containers.into_iter().map(|container| self.weight(container)).sum()
    }

    pub(super) fn check_containers(&self, owner: ActorId) {
        let body = self.realm.links().actor(owner_of(owner));
        for container in self.containers().into_iter().filter(|it| it.owner() == owner_of(owner)) {
            let grid = &self.layout(container)["grid"];
            let slots = if grid.is_null() { &self.layout(container)["slots"] } else { &grid[1] };
            let provided =
                slots["attribute"].as_str().and_then(|name| self.realm.attribute(body?, name));
            let fixed = slots.as_f64().or(slots["fallback"].as_f64());
            let whole = |it: f64| ((it + 1e-12 * it.max(1.0)) as usize).min(65_535);
            let capacity = provided.or(fixed).map_or(list(slots).len(), whole);
            let columns = grid[0].as_u64().unwrap_or(1) as usize;
            let rows = capacity.min(65_535 / columns);
            assert_eq!(container.capacity(), columns * rows, "{container:?}");
            let (mut oldest_first, mut taken) = (Vec::from_iter(container.items()), Vec::new());
            oldest_first.sort_by_key(|pile| pile.id());
            // Every row and column of a random shape has a cell, so its box need not be asked about.
            let is_overflow = |pile: &&ItemView<'_>| {
                let cells = match pile.cell() {
                    Some(_) => Vec::from_iter(pile.cells()),
                    None => vec![(0, pile.slot())],
                };
                let fits =
                    cells.iter().all(|it| it.0 < columns && it.1 < rows && !taken.contains(it));
                taken.extend(cells.into_iter().filter(|_| fits));
                !fits
            };
            let overflow = oldest_first.iter().filter(is_overflow).count();
            assert_eq!(container.overflow(), overflow, "{container:?}");
            assert!((container.weight() - self.weight(container)).abs() < 1e-6, "{container:?}");
        }
    }
}
