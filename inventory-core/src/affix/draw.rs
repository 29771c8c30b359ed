//! Drawing affixes for a rarity.

use std::cell::{RefCell, RefMut};

use definition_kit::{Definitions, Random};
use gameplay_tags::TagQuery;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Affix, NewAffix, Rolled};
use crate::definition::{UseRange, passes};
use crate::goods::Counters;
use crate::id::{AffixGroup, AffixPool};
use crate::{
    AffixDefinition, AffixId, InventoryCatalog, ItemDefinition, ItemKind, NewItem, RarityId,
    WholeRange,
};

/// Seeded random numbers for the operations that roll. Lend them in the
/// [`Context`](crate::Context) of [`commit_with`](crate::Inventory::commit_with). A realm lends
/// its own.
///
/// A refused transaction leaves them as they were.
#[derive(Clone, Debug)]
pub struct Dice(RefCell<Random>);

impl Dice {
    /// The same seed gives the same rolls on every platform.
    pub fn new(seed: u64) -> Self {
        Self::of(Random::new(seed))
    }
}

/// Dice that go on with the numbers of a larger game.
#[easy_ext::ext(LendRandom)]
pub impl Dice {
    /// Dice that draw from this generator.
    fn of(random: Random) -> Self {
        Self(RefCell::new(random))
    }

    /// The generator, as far as it has come.
    fn random(&self) -> RefMut<'_, Random> {
        self.0.borrow_mut()
    }
}

/// The affixes that can be drawn, by pool. Each list is in name order, so that a roll does not
/// depend on the order of the files.
#[derive(Debug, Default)]
pub(crate) struct Pools(FxHashMap<AffixPool, Vec<Shelf>>);

/// The affixes of one pool that have the same `on`, which a roll therefore tests only once.
#[derive(Debug)]
struct Shelf {
    on: TagQuery,
    members: Vec<Member>,
    /// The running totals of their weights.
    totals: Vec<f64>,
}

#[derive(Debug)]
struct Member {
    id: AffixId,
    group: AffixGroup,
    levels: WholeRange,
    weight: f64,
}

impl Pools {
    pub(crate) fn of(affixes: &Definitions<AffixId, AffixDefinition>) -> Self {
        let mut drawn = Vec::from_iter(affixes.iter().filter(|(_, def)| def.weight > 0.0));
        drawn.sort_by_cached_key(|(_, def)| def.name().to_lowercase());
        let (mut pools, mut positions) = (Self::default(), FxHashMap::default());
        for (id, def) in drawn {
            let Some((pool, _)) = def.pool else { continue };
            let shelves = pools.0.entry(pool).or_default();
            let at = *positions.entry((pool, &def.on)).or_insert(shelves.len());
            if at == shelves.len() {
                shelves.push(Shelf { on: def.on.clone(), members: Vec::new(), totals: Vec::new() });
            }
            let (shelf, &AffixDefinition { group, levels, weight, .. }) = (&mut shelves[at], def);
            shelf.totals.push(shelf.totals.last().unwrap_or(&0.0) + weight);
            shelf.members.push(Member { id, group, levels, weight });
        }
        pools
    }
}

/// The affixes of one pool that suit an item.
struct Choice<'a> {
    shelves: SmallVec<[&'a Shelf; 8]>,
    totals: SmallVec<[f64; 8]>,
}

impl<'a> Choice<'a> {
    /// How often to draw from all of them in the hope of one that is free.
    const TRIES: usize = 24;

    fn of(shelves: &'a [Shelf], item: Option<&ItemDefinition>) -> Self {
        let shelves: SmallVec<[_; 8]> = shelves.iter().filter(|it| passes(item, &it.on)).collect();
        let totals =
            Random::running_totals(shelves.iter().filter_map(|it| it.totals.last().copied()))
                .collect();
        Self { shelves, totals }
    }

    /// One of those that are free, by weight. Trying again after a miss gives the same odds as
    /// listing the free ones, and mostly spares the list.
    fn draw(&self, random: &mut Random, is_free: impl Fn(&Member) -> bool) -> Option<&'a Member> {
        for _ in 0..Self::TRIES {
            let shelf = self.shelves.get(random.weighted(&self.totals))?;
            let member = &shelf.members[random.weighted(&shelf.totals)];
            if is_free(member) {
                return Some(member);
            }
        }
        let members = self.shelves.iter().flat_map(|shelf| &shelf.members);
        let free = Vec::from_iter(members.filter(|member| is_free(member)));
        let totals = Vec::from_iter(Random::running_totals(free.iter().map(|it| it.weight)));
        free.get(random.weighted(&totals)).copied()
    }
}

/// Draws an item's affixes, for a rarity that the catalog defines.
pub(crate) fn draw_rolls(
    catalog: &InventoryCatalog,
    item: Option<&ItemDefinition>,
    (rarity, level): (RarityId, u32),
    random: &mut Random,
) -> Rolled {
    let mut drawn = SmallVec::<[&Member; 8]>::new();
    for (pool, count) in &catalog.rarities()[rarity].draws {
        let choice = Choice::of(catalog.pools().0.get(pool).map_or(&[], Vec::as_slice), item);
        for _ in 0..count.draw(random) {
            let is_free = |member: &Member| {
                member.levels.contains(level.into())
                    && drawn.iter().all(|other| other.group != member.group)
            };
            let Some(member) = choice.draw(random, is_free) else { break };
            drawn.push(member);
        }
    }
    let affixes = drawn.into_iter().map(|&Member { id, .. }| {
        let mut rolls = Counters::default();
        for &(name, range) in catalog.affixes()[id].rolls() {
            rolls.set(name, Some(range.draw(random)));
        }
        Affix { id, rolls }
    });
    Rolled { rarity: Some(rarity), affixes: affixes.collect() }
}

/// Rolling an item that is in no inventory yet.
#[easy_ext::ext(RollItems)]
pub impl InventoryCatalog {
    /// One unit, rolled for a rarity that this catalog defines.
    fn roll(&self, kind: ItemKind, rarity: RarityId, level: u32, random: &mut Random) -> NewItem {
        let rolled = draw_rolls(self, self.items().get(kind), (rarity, level), random);
        let affixes = rolled.affixes.iter().map(|affix| NewAffix::like(affix, self));
        affixes.fold(NewItem::new(kind).rarity(rarity), NewItem::affix)
    }
}
