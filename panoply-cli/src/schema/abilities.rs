//! Attributes, curves, magnitudes, queries, effects and abilities. Each key has one line.

use serde_json::{Value, json};

use super::shapes::*;

const LAST_CHANNEL: u32 = 9;

#[rustfmt::skip]
pub(super) fn attribute() -> Value {
    let bound = || either([number(), text()]);
    let in_full = table([
        ("base", "The base that it starts with.", or_else(0, number())),
        ("min", "The least that it can be: a number, or an attribute's name. It wins over `max`.", bound()),
        ("max", "The most that it can be: a number, or an attribute's name.", bound()),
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
        ("interpolation", "`linear` joins the keys by straight lines; `constant` holds each until the next.", choice_or_first(&["linear", "constant"])),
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
    magnitude_or(None)
}

/// A magnitude, or a table with just the `other` key.
#[rustfmt::skip]
fn magnitude_or(other: Option<Key>) -> Value {
    let mut forms = vec!["formula", "curve", "attribute", "set_by_caller", "custom"];
    forms.extend(other.as_ref().map(|key| key.0));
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
    let mut in_full = requiring_one(&forms, table(keys.into_iter().chain(other)));
    in_full["dependencies"] = json!({
        "snapshot": { "anyOf": [{ "required": ["formula"] }, { "required": ["attribute"] }] },
        "scale": ["curve"],
    });
    for key in ["from", "read", "up_to_channel", "coefficient", "pre_add", "post_add"] {
        in_full["dependencies"][key] = json!(["attribute"]);
    }
    either([number(), described("A formula, such as `max(1, source.Attack - target.Armor)`.", text()), in_full])
}

#[rustfmt::skip]
fn modifier() -> Value {
    const OPS: &[&str] = &[
        "add_base", "multiply_additive", "divide_additive", "multiply_compound", "add_final", "override", "at_least", "at_most",
    ];
    const ORDER: &str = "A channel gives (value + add_base) * multiply_additive / divide_additive * \
        multiply_compound + add_final; then `override` replaces that, `at_least` raises it and `at_most` \
        lowers it. Additive multipliers pool: 1.5 and 1.5 give 2.";
    requiring(&["attribute", "value"], table([
        ("attribute", "What it changes. Write `Set.Attribute` where two sets share a name.", text()),
        ("op", ORDER, choice_or_first(OPS)),
        ("value", "A magnitude: a number, a formula, or a table such as { curve = \"name\" }.", shared("magnitude")),
        ("channel", "Each channel starts from the result of those before it.", or_else(0, whole_within(0, LAST_CHANNEL))),
        ("priority", "Among overrides the highest priority wins, then the lowest value.", or_else(0, whole())),
    ]))
}

#[rustfmt::skip]
pub(super) fn effect() -> Value {
    let duration = either([choice(&["instant", "infinite"]), shared("magnitude")]);
    let chained = requiring(&["effect"], table([
        ("effect", "The effect that is set off.", text()),
        ("if_source", "Only if the source's tags pass this query.", shared("tag_query")),
    ]));
    table([
        display_name(),
        ("duration", "\"instant\", \"infinite\", or a magnitude in seconds. Only an infinite effect can be granted.", or_else("instant", duration)),
        ("period", "Executes the modifiers every so many seconds, in place of lasting.", number_from(0.001)),
        ("execute_on_application", "It also executes once as it is applied.", flag()),
        ("modifiers", "Changes to attributes: to bases if instant or periodic, else to current values.", list(modifier())),
        ("executions", "Names of the game's code that runs after the modifiers.", texts()),
        ("tags", "The effect's own tags, by which queries find it.", texts()),
        ("grants_tags", "Tags that the target has while the effect is in force.", texts()),
        ("grants_abilities", "Abilities that the target has while the effect is in force.", texts()),
        ("blocks_abilities", "Abilities with these tags cannot start while the effect is in force.", texts()),
        ("cancels_abilities", "Each application cancels the running abilities with these tags.", texts()),
        ("chance", "How likely it is to be applied.", or_else(1, number_within(0.0, 1.0))),
        ("can_apply", "Names of the game's code that must all allow it to be applied.", texts()),
        ("apply_if", "It is applied only if the target's tags pass.", shared("tag_query")),
        ("active_if", "It is suppressed while the target's tags fail.", shared("tag_query")),
        ("remove_if", "It is removed, or is not applied, when the target's tags pass.", shared("tag_query")),
        ("immune_to", "While in force it refuses new effects that match, and suppresses granted ones.", list(shared("effect_query"))),
        ("removes", "Each application removes the applied effects that match.", list(shared("effect_query"))),
        ("on_apply", "Effects that each application sets off.", list(either([text(), chained]))),
        ("on_expire", "Effects that follow when its time runs out.", texts()),
        ("on_remove", "Effects that follow any other end.", texts()),
        ("on_end", "Effects that follow either end.", texts()),
        ("cues", "Tags for the game to show or play as the effect executes, comes and goes.", texts()),
        ("stacking", "Makes applications one instance with several stacks.", stacking()),
        fragments(),
    ])
}

#[rustfmt::skip]
fn stacking() -> Value {
    table([
        ("by", "Which applications share a stack: all on one target, or those from one source.", choice_or_first(&["target", "source"])),
        ("limit", "The most stacks, or the most grants in force. 0 is no limit.", or_else(0, whole_within(0, u32::MAX))),
        ("duration", "What a new stack does to the time left: starts it again, leaves it, or adds to it.", choice_or_first(&["refresh", "keep", "extend"])),
        ("period", "What a new stack does to the wait for the next period.", choice_or_first(&["reset", "keep"])),
        ("expiration", "When time is up: the effect ends, loses a stack and starts again, or only starts again.", choice_or_first(&["clear", "remove_one", "refresh"])),
        ("overflow", "Effects that an application to a full stack sets off.", texts()),
        ("deny_overflow", "Refuses an application to a full stack.", flag()),
        ("clear_on_overflow", "Refuses an application to a full stack, and removes the stack.", flag()),
    ])
}

#[rustfmt::skip]
pub(super) fn ability() -> Value {
    let cooldown = magnitude_or(Some(("effect", "The cooldown is this effect, and lasts while the actor has a tag that it grants.", text())));
    let duration = either([number_from(0.0), json!({ "const": "infinite" })]);
    table([
        display_name(),
        ("tags", "The ability's own tags, by which it is blocked and cancelled.", texts()),
        ("cost", "A magnitude for each attribute, such as { Mana = 20 }, or an instant effect's name.", either([by_name(shared("magnitude")), text()])),
        ("cooldown", "A magnitude in seconds, which grants the tag Cooldown.<ability>, or { effect = \"name\" }.", cooldown),
        ("activate_if", "It starts only if the actor's tags pass.", shared("tag_query")),
        ("owned_tags", "Tags that the actor has while it runs.", texts()),
        ("blocks", "Abilities with these tags cannot start while it runs.", texts()),
        ("cancels", "As it starts, it cancels the running abilities with these tags.", texts()),
        ("triggers", "Tags of the gameplay events that start it.", texts()),
        ("trigger_if", "An event starts it only if the tags that the event carries pass.", shared("tag_query")),
        ("server_only", "Clients may not ask for it. True by default where there are triggers.", boolean()),
        ("duration", "Seconds until it ends, or \"infinite\". At 0 it ends at once.", or_else(0, duration)),
        ("self_effects", "Effects that it applies to its own actor.", texts()),
        ("target_effects", "Effects that it applies to each target.", texts()),
        ("instancing", "`per_actor` runs once at a time; `per_execution` can overlap itself.", choice_or_first(&["per_actor", "per_execution"])),
        ("activate_on_grant", "It tries to start, once, when it is given.", flag()),
        ("input", "The name or number of the input that it is bound to.", either([text(), number()])),
        ("behavior", "The name of the game's code that decides when it commits and ends.", text()),
        fragments(),
    ])
}
