//! Containers, items, grants, item sets and actors. Each key has one line.

use panoply::MAX_SLOTS;
use serde_json::Value;

use super::abilities::{arithmetic, modifier};
use super::economy::{changes, given, shop};
use super::shapes::*;

const GIFTS: &[&str] = &["effect", "modifiers", "ability", "attribute_set"];

pub(super) fn units() -> Value {
    whole_within(1, u32::MAX)
}

/// Any key but `fallback` names a provider, and the game may have its own.
#[rustfmt::skip]
fn provided() -> Value {
    let mut provided = table([
        ("attribute", "Follows this attribute of the actor that the owner is linked to.", text()),
        ("fallback", "The capacity when the provider has no answer.", or_else(0, number_from(0.0))),
    ]);
    provided["additionalProperties"] = described("The argument of the game's provider of this name.", text());
    provided
}

#[rustfmt::skip]
pub(super) fn container() -> Value {
    let slot = requiring(&["tag"], table([
        ("tag", "The slot's tag, such as Slot.Head.", text()),
        ("accepts", "It takes only items whose tags pass this query.", shared("tag_query")),
        ("max_stack", "The most units that it holds, however high the item stacks.", units()),
    ]));
    let slots = either([number_within(0.0, MAX_SLOTS as f64), provided(), list(slot)]);
    let side = either([number_within(0.0, MAX_SLOTS as f64), provided()]);
    let limit = requiring(&["max"], table([
        ("tags", "It counts the items whose tags pass this query.", shared("tag_query")),
        ("max", "The most units of them.", whole_within(0, u32::MAX)),
    ]));
    requiring(&["type"], requiring_one(&["slots", "grid"], table([
        ("type", "A tag for grants to filter by, such as Container.Bag.", text()),
        ("slots", "A number of plain slots, a provider such as { attribute = \"BagSlots\" }, or a list of tagged slots.", slots),
        ("grid", "Columns and rows, in place of `slots`, such as [10, 6]. Each is a number or a provider.", pair(side)),
        ("limits", "The most units of some items that may lie directly in it.", list(limit)),
        ("shop", "Makes it a shop. The piles in it are for sale.", shop()),
        ("max_weight", "The most that its contents may weigh: a number, or a provider.", either([number_from(0.0), provided()])),
        ("accepts", "It takes only items whose tags pass this query.", shared("tag_query")),
        ("state", "The state of its piles: Stored, Equipped, Held, or the game's own.", or_else("Stored", text())),
        ("selected_state", "The state of the pile in the selected slot, as on a hotbar.", text()),
        ("weightless", "Its contents add nothing to the weight of the item that holds it.", flag()),
        ("inherit", "Its piles are judged by where the item that holds it is, as gems in sockets are.", flag()),
        ("replicate", "Which clients see it. By default its owner. Others then see all of it if it has a `state`, or its selected pile if it has only a `selected_state`.", visibility()),
        ("rules", "Names of the game's code that can refuse what enters it.", texts()),
        ("weight_attribute", "An attribute of the linked actor that gets its weight added.", text()),
        fragments(),
    ])))
}

#[rustfmt::skip]
pub(super) fn item() -> Value {
    table([
        display_name(),
        description(),
        ("tags", "Tags by which containers and slots accept it.", texts()),
        ("max_stack", "The most units in one pile.", or_else(1, units())),
        ("weight", "The weight of one unit.", or_else(0, number_from(0.0))),
        ("size", "Its width and height in a grid.", or_else([1, 1], pair(whole_within(1, MAX_SLOTS as u32)))),
        ("shape", "In place of `size`: its rows, with # for a cell that it covers and . for one that it does not.", texts()),
        ("rotates", "It may be turned in a grid.", flag()),
        ("price", "What one unit is worth in a shop: a number, or a formula over `item.X`.", either([number_from(0.0), text()])),
        ("built_from", "Parts that a purchase of it uses up, and takes off the price.", texts()),
        ("counters", "Whole numbers that a new one starts with. Its effects get them as caller values.", by_name(whole())),
        ("blocks_slots", "While it is in a tagged slot, the container's other slots with these tags must be empty.", texts()),
        ("holds", "The layout of a container that each one has. Needs max_stack = 1.", text()),
        ("contents", "What a new one starts with in the container that it holds.", given()),
        ("equip_if", "A formula, such as `target.Strength >= 15`, that must hold for it to enter a tagged slot, or a container whose `state` or `selected_state` is not Stored.", text()),
        ("requires", "A formula, such as `target.Strength >= 30`. While it is unmet, the item is switched off and grants nothing. It stops no move.", text()),
        ("stats", "Numbers of its own, such as Damage. Each is a number, or a formula over `item.X`. Its effects get them as caller values.", by_name(amount())),
        ("modifies_host", "Changes to the stats of the item that it lies in.", list(stat_modifier())),
        bonuses(),
        grants(),
        fragments(),
    ])
}

#[rustfmt::skip]
pub(super) fn bonuses() -> Key {
    ("bonuses", "What it adds to each attribute while it is Equipped or Held, such as { Armor = 10 }.", by_name(shared("magnitude")))
}

pub(super) fn grants() -> Key {
    ("grants", "What it gives while it passes each grant's filters.", list(grant()))
}

#[rustfmt::skip]
pub(super) fn stat_modifier() -> Value {
    requiring(&["stat", "value"], table(arithmetic().into_iter().chain([
        ("stat", "What it changes. On an item that lacks this stat, it does nothing.", text()),
        ("value", "A number, or a formula.", amount()),
    ])))
}

fn gifts() -> [Key; 4] {
    [
        ("effect", "An infinite effect to give.", text()),
        ("modifiers", "Lasting modifiers to give, with no effect to define.", list(modifier())),
        ("ability", "An ability to give.", text()),
        ("attribute_set", "An attribute set to give.", text()),
    ]
}

#[rustfmt::skip]
fn filters() -> [Key; 4] {
    [
        ("containers", "Only in containers of one of these types. Empty passes all.", texts()),
        ("slots", "Only in a slot with one of these tags, or with one as a dynamic tag. Empty passes all.", texts()),
        ("states", "Only in one of these states, such as Equipped or Held. Empty passes all.", texts()),
        ("when", "Only while a formula over the item's counters and stats holds, such as `item.Durability > 0`.", text()),
    ]
}

#[rustfmt::skip]
fn grant() -> Value {
    let by_counter = requiring(&["counter"], table([
        ("counter", "The item's counter that is the level. An item without it grants at level 0.", text()),
    ]));
    let consumed = table([
        ("counter", "A counter of the item, which must not stack.", text()),
        ("amount", "How much of the counter.", or_else(1, whole_within(0, u32::MAX))),
        ("item", "Takes the units from other piles of this item.", text()),
        ("tag", "Takes the units from other piles that have this tag.", text()),
        ("from", "`contents` pays an `item` or a `tag` only from inside this item, at any depth.", choice(&["contents"])),
        ("containers", "Pays an `item` or a `tag` only from containers of one of these types.", texts()),
        ("units", "How many units: of the item itself, unless `item` or `tag` is given.", or_else(1, whole_within(0, u32::MAX))),
    ]);
    let own = [
        ("level", "A number, or { counter = \"Name\" }.", or_else(1, either([number(), by_counter]))),
        ("stack_mode", "`per_unit` multiplies the level by the units in the pile.", choice_or_first(&["once", "per_unit"])),
        ("consumes", "What each commit of the granted ability uses up.", list(consumed)),
        ("changes", "What each commit of the granted ability does to this item.", changes()),
        ("gives", "What each commit of the granted ability puts into this item's container.", given()),
    ];
    requiring_one(GIFTS, table(gifts().into_iter().chain(filters()).chain(own)))
}

#[rustfmt::skip]
pub(super) fn item_set() -> Value {
    let bonus = table(gifts().into_iter().chain([
        ("pieces", "How many distinct pieces it takes.", units()),
        ("level", "The level that it is given at.", or_else(1, number())),
    ]));
    table(filters().into_iter().chain([
        ("pieces", "The items of the set. Each that passes the filters counts once.", texts()),
        ("bonuses", "What the set gives, each from some number of pieces on.", list(requiring(&["pieces"], requiring_one(GIFTS, bonus)))),
    ]))
}

#[rustfmt::skip]
pub(super) fn actor() -> Value {
    table([
        ("attribute_sets", "Sets that it always has.", texts()),
        ("attributes", "Bases in place of the sets' own. They are clamped once all are set.", by_name(number())),
        ("tags", "Loose tags, given after the bases.", texts()),
        ("effects", "Effects that are applied to it, after the tags.", texts()),
        ("abilities", "Abilities that it has learned, given last.", texts()),
        ("containers", "A layout under each name, such as { bag = \"backpack\" }.", by_name(text())),
        ("items", "What it spawns with in each container, such as { bag = [\"torch\"] }.", by_name(given())),
        ("replication", "Who sees its active effects: its owner if `mixed`, everyone if `full`, nobody if `minimal`.", choice_or_first(&["mixed", "full", "minimal"])),
        ("ability_system", "False for a chest, or for an account that outlives its body.", or_else(true, boolean())),
        fragments(),
    ])
}
