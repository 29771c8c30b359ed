//! Attributes, curves, magnitudes, queries, effects and abilities. Each key has one line.

use serde_json::{Value, json};

use super::shapes::*;

const LAST_CHANNEL: u32 = 9;

#[rustfmt::skip]
pub(super) fn attribute() -> Value {
    let bound = || either([number(), text()]);
    let in_full = table([
        display_name(),
        ("base", "The base that it starts with.", or_else(0, number())),
        ("min", "The least that it can be: a number, or an attribute's name. It wins over `max`.", bound()),
        ("max", "The most that it can be: a number, or an attribute's name.", bound()),
        ("follows", "A formula over the actor's other attributes, such as `target.Strength / 2`, which is always added to the base.", text()),
        ("replicate", "Which clients it reaches.", or_else("all", visibility())),
        ("meta", "A mailbox: the set's hooks consume each executed modifier, and it reads 0 again.", flag()),
    ]);
    described("An attribute: its first base, or a table with bounds too.", either([number(), in_full]))
}

#[rustfmt::skip]
pub(super) fn curve() -> Value {
    let pair = json!({ "type": "array", "items": number(), "minItems": 2, "maxItems": 2 });
    requiring(&["keys"], table([
        ("keys", "Pairs of [level, value]. Beyond the first and the last, their values hold.", list(pair)),
        ("interpolation", "`linear` joins the keys by straight lines; `constant` holds each until the next; `cubic` joins them smoothly.", choice_or_first(&["linear", "constant", "cubic"])),
    ]))
}

#[rustfmt::skip]
pub(super) fn tag_query() -> Value {
    let terms = || list(either([text(), shared("tag_query")]));
    table([
        ("all", "Each of these tags or queries must match. A tag matches its children.", terms()),
        ("any", "At least one of these tags or queries must match, unless the list is empty.", terms()),
        ("none", "None of these tags or queries may match.", terms()),
    ])
}

#[rustfmt::skip]
pub(super) fn effect_query() -> Value {
    table([
        ("tags", "A query over the effect's own tags.", shared("tag_query")),
        ("grants", "A query over the tags that it grants.", shared("tag_query")),
        ("owns", "A query over its own and its granted tags together.", shared("tag_query")),
        ("source", "A query over its source's tags when the spec was made. A grant has none.", shared("tag_query")),
        ("effects", "It must be one of these effects.", texts()),
    ])
}

pub(super) fn magnitude() -> Value {
    magnitude_or(&[], Vec::new())
}

/// A magnitude in seconds, or a clock that counts events.
pub(super) fn span() -> Value {
    magnitude_or(&["event"], event_clock())
}

#[rustfmt::skip]
fn event_clock() -> Vec<Key> {
    vec![
        ("event", "Counts the gameplay events with this tag, or one below it, in place of seconds.", text()),
        ("count", "How many events it takes: a magnitude, which is rounded down.", or_else(1, shared("magnitude"))),
        ("of", "The actor to which the events must be sent.", choice_or_first(&["target", "source"])),
        ("if", "Only the events whose further tags pass this query count.", shared("tag_query")),
    ]
}

pub(super) fn condition() -> Value {
    let formula = "A formula, such as `target.Health < 30`. It holds when it is not 0.";
    either([described(formula, text()), shared("tag_query")])
}

pub(super) fn cost() -> Value {
    either([by_name(shared("magnitude")), text()])
}

/// A magnitude, or a table that has one of `other_forms` among its `other_keys`.
#[rustfmt::skip]
fn magnitude_or(other_forms: &[&str], other_keys: Vec<Key>) -> Value {
    let forms = [&["formula", "curve", "attribute", "set_by_caller", "custom"], other_forms].concat();
    let keys = [
        ("formula", "A formula, such as `source.Attack / 2`.", text()),
        ("curve", "A curve, read at the effect's level.", text()),
        ("attribute", "An attribute, as coefficient * (value + pre_add) + post_add.", text()),
        ("set_by_caller", "A value that the caller gives, or the granting item's counter.", text()),
        ("custom", "The name of the game's code that works it out.", text()),
        ("snapshot", "Reads attributes once, in place of following them.", flag()),
        ("scale", "Multiplies the curve.", or_else(1, number())),
        ("from", "Whose attribute is read.", choice_or_first(&["target", "source"])),
        ("read", "Which number is read. `bonus` is the current value less the base.", choice_or_first(&["current", "base", "bonus"])),
        ("up_to_channel", "Reads the value after this channel, before the clamp.", whole_within(0, LAST_CHANNEL)),
        ("coefficient", "Multiplies the attribute, after `pre_add`.", or_else(1, number())),
        ("pre_add", "Added before the coefficient.", or_else(0, number())),
        ("post_add", "Added after the coefficient.", or_else(0, number())),
    ];
    let mut in_full = requiring_one(&forms, table(keys.into_iter().chain(other_keys)));
    in_full["dependencies"] = json!({
        "snapshot": { "anyOf": [{ "required": ["formula"] }, { "required": ["attribute"] }] },
        "scale": ["curve"],
        "count": ["event"],
        "of": ["event"],
        "if": ["event"],
    });
    for key in ["from", "read", "up_to_channel", "coefficient", "pre_add", "post_add"] {
        in_full["dependencies"][key] = json!(["attribute"]);
    }
    either([number(), described("A formula, such as `max(1, source.Attack - target.Armor)`.", text()), in_full])
}

/// The keys that the modifiers of attributes and of stats share.
#[rustfmt::skip]
pub(super) fn arithmetic() -> [Key; 3] {
    const OPS: &[&str] = &[
        "add_base", "multiply_additive", "divide_additive", "multiply_compound", "add_final", "override", "at_least", "at_most",
    ];
    const ORDER: &str = "A channel gives (value + add_base) * multiply_additive / divide_additive * \
        multiply_compound + add_final; then `override` replaces that, `at_least` raises it and `at_most` \
        lowers it. Additive multipliers pool: 1.5 and 1.5 give 2.";
    [
        ("op", ORDER, choice_or_first(OPS)),
        ("channel", "Each channel starts from the result of those before it.", or_else(0, whole_within(0, LAST_CHANNEL))),
        ("priority", "Among overrides the highest priority wins, then the lowest value.", or_else(0, whole())),
    ]
}

#[rustfmt::skip]
pub(super) fn modifier() -> Value {
    requiring(&["attribute", "value"], table(arithmetic().into_iter().chain([
        ("attribute", "What it changes. Write `Set.Attribute` where two sets share a name.", text()),
        ("value", "A magnitude: a number, a formula, or a table such as { curve = \"name\" }.", shared("magnitude")),
        ("bonus_type", "Among lasting `add_base` or `add_final` modifiers of this type, only the best bonus and the worst penalty count.", text()),
        ("for", "A lasting modifier counts only in a read whose tags pass this query, as in `tagged(source.Damage)`.", shared("tag_query")),
    ])))
}

#[rustfmt::skip]
pub(super) fn effect() -> Value {
    let duration = either([choice(&["instant", "infinite"]), shared("span")]);
    let chained = requiring(&["effect"], table([
        ("effect", "The effect that is set off.", text()),
        ("if_source", "Only if the source's tags pass this query.", shared("tag_query")),
        ("if", "Only if this formula holds, or the target's tags pass this query.", condition()),
    ]));
    let pool = requiring(&["amount"], table([
        ("amount", "How much damage it takes: a magnitude, fixed as the effect is applied.", shared("magnitude")),
        ("tags", "It takes only damage whose tags pass this query.", shared("tag_query")),
    ]));
    table([
        display_name(),
        description(),
        ("duration", "\"instant\", \"infinite\", a magnitude in seconds, or { event = \"Tag\", count = 3 }. Only an infinite effect can be granted.", or_else("instant", duration)),
        ("period", "Executes the modifiers every so many seconds or events, in place of lasting.", within(0.001, f64::MAX, shared("span"))),
        ("execute_on_application", "It also executes once as it is applied.", flag()),
        ("modifiers", "Changes to attributes: to bases if instant or periodic, else to current values.", list(modifier())),
        ("executions", "Names of the game's code that runs after the modifiers.", texts()),
        ("tags", "The effect's own tags, by which queries find it.", texts()),
        ("grants_tags", "Tags that the target has while the effect is in force.", texts()),
        ("grants_abilities", "Abilities that the target has while the effect is in force.", texts()),
        ("blocks_abilities", "Abilities with these tags cannot start while the effect is in force.", texts()),
        ("cancels_abilities", "Each application cancels the running abilities with these tags.", texts()),
        ("values", "Caller values that are worked out once for each application, such as { Roll = \"1d20\" }.", by_name(shared("magnitude"))),
        ("chance", "How likely it is to be applied: a magnitude from 0 to 1.", or_else(1, within(0.0, 1.0, shared("magnitude")))),
        ("can_apply", "Names of the game's code that must all allow it to be applied.", texts()),
        ("apply_if", "It is applied only if this formula holds, or the target's tags pass this query.", condition()),
        ("active_if", "It is in force only while this formula holds, or the target's tags pass this query.", condition()),
        ("remove_if", "It is removed, or is not applied, when this formula holds, or the target's tags pass this query.", condition()),
        ("immune_to", "While in force it refuses new effects that match, and suppresses granted ones.", list(shared("effect_query"))),
        ("removes", "Each application removes the applied effects that match.", list(shared("effect_query"))),
        ("on_apply", "Effects that each application sets off.", list(either([text(), chained]))),
        ("on_expire", "Effects that follow when its time runs out.", texts()),
        ("on_remove", "Effects that follow any other end.", texts()),
        ("on_end", "Effects that follow either end.", texts()),
        ("ends_with", "It is removed when its source is despawned, when the activation that applied it ends, or when that ability is taken away.", choice(&["source", "activation", "grant"])),
        ("absorbs", "A pool that takes damage before the shield does. The effect ends when it is empty.", pool),
        ("sends", "Gameplay events for its target, as it executes or, if it never does, as it is applied.", texts()),
        ("cues", "Tags for the game to show or play as the effect executes, comes and goes.", texts()),
        ("stacking", "Makes applications one instance with several stacks.", stacking()),
        ("replicate", "Hides it, its tags and its cues from all but the actor's owners, or from all clients.", or_else("all", visibility())),
        fragments(),
    ])
}

#[rustfmt::skip]
fn stacking() -> Value {
    table([
        ("by", "Which applications share a stack: all on one target, or those from one source. With `strongest` none do, and only the highest levels are in force.", choice_or_first(&["target", "source", "strongest"])),
        ("limit", "The most stacks, or the most grants in force. 0, the default, is no limit. With `strongest` it is the most instances in force, and 1 by default.", whole_within(0, u32::MAX)),
        ("duration", "What a new stack does to the time left: starts it again unless more is left, leaves it, or adds to it.", choice_or_first(&["refresh", "keep", "extend"])),
        ("period", "What a new stack does to the wait for the next period.", choice_or_first(&["keep", "reset"])),
        ("expiration", "When time is up: the effect ends, loses a stack and starts again, or only starts again.", choice_or_first(&["clear", "remove_one", "refresh"])),
        ("overflow", "Effects that an application to a full stack sets off.", texts()),
        ("deny_overflow", "Refuses an application to a full stack.", flag()),
        ("clear_on_overflow", "Refuses an application to a full stack, and removes the stack.", flag()),
    ])
}

#[rustfmt::skip]
pub(super) fn ability() -> Value {
    let effect = ("effect", "The cooldown is this effect, and lasts while the actor has a tag that it grants.", text());
    let cooldown = magnitude_or(&["event", "effect"], [event_clock(), vec![effect]].concat());
    let pulse = requiring(&["every"], table([
        ("every", "The seconds between two pulses.", number_from(0.001)),
        ("cost", "What each pulse pays, written as the ability's `cost` is.", cost()),
    ]));
    let duration = either([number_from(0.0), json!({ "const": "infinite" })]);
    table([
        display_name(),
        description(),
        ("tags", "The ability's own tags, by which it is blocked and cancelled.", texts()),
        ("cost", "A magnitude for each attribute, such as { Mana = 20 }, or an instant effect's name.", cost()),
        ("cooldown", "A magnitude in seconds or { event = \"Tag\" }, which grants the tag Cooldown.<ability>, or { effect = \"name\" }.", cooldown),
        ("charges", "Each commit uses one of this many, and the cooldown brings them back.", whole_within(1, u32::MAX)),
        ("recharge", "How many charges each end of the cooldown brings back.", choice_or_first(&["one", "all"])),
        ("cast_time", "A magnitude in seconds. It commits and applies its effects only after this long.", shared("magnitude")),
        ("pulse", "Makes it a channel, which applies its `target_effects` again and again for its `duration`.", pulse),
        ("activate_if", "It starts only if this formula holds, or the actor's tags pass this query.", condition()),
        ("cancel_if", "While the actor's tags pass, it does not start, and its runs are cancelled.", shared("tag_query")),
        ("needs_effect", "It is refused if every target is sure to refuse all of its `target_effects`.", flag()),
        ("owned_tags", "Tags that the actor has while it runs.", texts()),
        ("blocks", "Abilities with these tags cannot start while it runs.", texts()),
        ("cancels", "As it starts, it cancels the running abilities with these tags.", texts()),
        ("triggers", "Tags of the gameplay events that start it.", texts()),
        ("trigger_if", "An event starts it only if the tags that the event carries pass.", shared("tag_query")),
        ("trigger_from", "With `own_item`, only events that come from the item which grants it start it.", choice_or_first(&["any", "own_item"])),
        ("retriggers", "An event may start it although the ability is among that event's causes.", flag()),
        ("while_dead", "The dead can start it, and death does not cancel it.", flag()),
        ("max_targets", "An activation with more targets than this is refused.", whole_within(0, u32::MAX)),
        ("server_only", "Clients may not ask for it. True by default where there are triggers.", boolean()),
        ("duration", "Seconds until it ends, or \"infinite\". At 0 it ends at once.", or_else(0, duration)),
        ("self_effects", "Effects that it applies to its own actor.", texts()),
        ("target_effects", "Effects that it applies to each target.", texts()),
        ("needs_target", "Whether it is refused with no target. By default it is if it has `target_effects`.", flag()),
        ("launches", "Effects that it hands the game as specs, for a projectile or an area to land later.", texts()),
        ("instancing", "`per_actor` runs once at a time; `per_execution` can overlap itself.", choice_or_first(&["per_actor", "per_execution"])),
        ("activate_on_grant", "It tries to start, once, when it is given.", flag()),
        ("input", "The name or number of the input that it is bound to.", either([text(), number()])),
        ("behavior", "The name of the game's code that decides when it commits and ends.", text()),
        fragments(),
    ])
}
