//! The few shapes of JSON Schema that a pack needs.

use serde_json::{Map, Value, json};

/// A key, its hover help, and its shape.
pub(super) type Key = (&'static str, &'static str, Value);

/// A table that has no keys but these.
pub(super) fn table(keys: impl IntoIterator<Item = Key>) -> Value {
    let property = |(key, help, shape): Key| (key.into(), described(help, shape));
    let properties: Map<_, _> = keys.into_iter().map(property).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// The table must have all of these keys.
pub(super) fn requiring(keys: &[&str], mut table: Value) -> Value {
    table["required"] = keys.into();
    table
}

/// The table must have just one of these keys.
pub(super) fn requiring_one(keys: &[&str], mut table: Value) -> Value {
    table["oneOf"] = keys.iter().map(|key| json!({ "required": [key] })).collect();
    table
}

/// A definition that also takes `extends` and `abstract`. With either, it may lack any other key.
#[rustfmt::skip]
pub(super) fn extensible(mut definition: Value) -> Value {
    let keys = [
        ("extends", "A template of the same kind, or a list of them. They are merged from left to right, and then this definition.", either([text(), texts()])),
        ("abstract", "It is only a template: it may be incomplete, and nothing but `extends` can name it.", flag()),
    ];
    for (key, help, shape) in keys {
        definition["properties"][key] = described(help, shape);
    }
    let demand = |key: &str| Some((key.to_owned(), definition.as_object_mut()?.remove(key)?));
    let whole = Map::from_iter(["required", "oneOf"].into_iter().filter_map(demand));
    if !whole.is_empty() {
        definition["anyOf"] =
            json!([whole, { "required": ["extends"] }, { "required": ["abstract"] }]);
    }
    definition
}

pub(super) fn described(help: &str, mut shape: Value) -> Value {
    shape["description"] = help.into();
    shape
}

/// What a key means when it is left out. Editors offer that value first.
pub(super) fn or_else(default: impl Into<Value>, mut shape: Value) -> Value {
    shape["default"] = default.into();
    shape
}

/// A table whose keys are the designer's own names.
pub(super) fn by_name(value: Value) -> Value {
    json!({ "type": "object", "additionalProperties": value })
}

pub(super) fn list(element: Value) -> Value {
    json!({ "type": "array", "items": element })
}

pub(super) fn pair(element: Value) -> Value {
    json!({ "type": "array", "items": element, "minItems": 2, "maxItems": 2 })
}

pub(super) fn at_most(elements: usize, mut list: Value) -> Value {
    list["maxItems"] = elements.into();
    list
}

pub(super) fn either(forms: impl IntoIterator<Item = Value>) -> Value {
    json!({ "anyOf": Value::from_iter(forms) })
}

pub(super) fn choice(words: &[&str]) -> Value {
    json!({ "type": "string", "enum": words })
}

/// A choice whose first word is the default.
pub(super) fn choice_or_first(words: &[&str]) -> Value {
    or_else(words[0], choice(words))
}

/// One of the schema's `definitions`. Draft 7 ignores a description right beside a `$ref`.
pub(super) fn shared(name: &str) -> Value {
    json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
}

pub(super) fn text() -> Value {
    json!({ "type": "string" })
}

pub(super) fn texts() -> Value {
    list(text())
}

pub(super) fn boolean() -> Value {
    json!({ "type": "boolean" })
}

/// False unless it is given.
pub(super) fn flag() -> Value {
    or_else(false, boolean())
}

pub(super) fn number() -> Value {
    json!({ "type": "number" })
}

pub(super) fn number_from(least: f64) -> Value {
    json!({ "type": "number", "minimum": least })
}

pub(super) fn number_within(least: f64, most: f64) -> Value {
    json!({ "type": "number", "minimum": least, "maximum": most })
}

/// Bounds the plain numbers among a shape's forms.
pub(super) fn within(least: f64, most: f64, mut shape: Value) -> Value {
    (shape["minimum"], shape["maximum"]) = (least.into(), most.into());
    shape
}

pub(super) fn whole() -> Value {
    json!({ "type": "integer" })
}

pub(super) fn whole_within(least: u32, most: u32) -> Value {
    json!({ "type": "integer", "minimum": least, "maximum": most })
}

pub(super) fn visibility() -> Value {
    choice(&["all", "owner", "none"])
}

pub(super) fn fragments() -> Key {
    ("fragments", "The game's own data, by name.", json!({ "type": "object" }))
}

pub(super) fn display_name() -> Key {
    ("name", "The name that players see.", text())
}

pub(super) fn description() -> Key {
    (
        "description",
        "Text for a tooltip. Braces name a stat, a counter or a roll: {Damage}.",
        text(),
    )
}

/// A number, or a formula in quotes.
pub(super) fn amount() -> Value {
    either([number(), text()])
}

/// One such number, or the lowest and the highest.
pub(super) fn range(number: Value) -> Value {
    either([number.clone(), pair(number)])
}
