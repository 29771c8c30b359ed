//! All that a tooltip says of an item, as plain data.

mod describe;
mod text;

use std::collections::BTreeMap;
use std::fmt;

use ability_system::Op;
use serde::{Deserialize, Serialize};
pub(crate) use text::placeholders;

/// What an item is and does, line by line. It prints as its default text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tooltip {
    /// The name comes first. Then come the rarity, the description, stats and counters, what the
    /// item and each affix give, requirements, its size and price, and sets.
    pub lines: Vec<Line>,
}

/// One line of a [`Tooltip`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    /// What it says, by the keys of the content. A game translates or styles the line by this.
    #[serde(flatten)]
    pub fact: Fact,
    /// Which part of the item it is about.
    pub origin: LineOrigin,
    /// False for an unmet requirement, a set bonus that needs more pieces, and a grant whose `when`
    /// fails. A tooltip greys such a line out.
    pub is_active: bool,
    /// The default text, in English with the names that the content gives for players.
    pub text: String,
}

/// Which part of an item a [`Line`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LineOrigin {
    /// The item itself.
    Item,
    /// Its affix of this key.
    Affix(String),
    /// The item set of this key.
    Set(String),
}

/// What a [`Line`] says. Each name in it is a key of the content, which a translation does not
/// change. A number is `None` if it rolls dice, or reads a wearer that is not known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fact {
    /// The item's name, by the pattern of its rarity.
    #[non_exhaustive]
    Name {
        /// Its definition.
        item: String,
        /// Its affixes, in order.
        affixes: Vec<String>,
    },
    /// Its rarity.
    #[non_exhaustive]
    Rarity {
        /// The rarity.
        rarity: String,
    },
    /// A `description`.
    #[non_exhaustive]
    Description {
        /// Where that is written, such as `items.wand` or `abilities.zap`.
        of: String,
        /// The number for each name that it has in braces.
        values: BTreeMap<String, f64>,
    },
    /// One of its stats, with all that modifies it.
    #[non_exhaustive]
    Stat {
        /// The stat.
        stat: String,
        /// Its value.
        value: f64,
    },
    /// One of its counters.
    #[non_exhaustive]
    Counter {
        /// The counter.
        counter: String,
        /// Its value.
        #[serde(with = "definition_kit::json::whole")]
        value: i64,
    },
    /// A modifier of a stat: of the item's own if it is an affix's, and else of its host's.
    #[non_exhaustive]
    StatModifier {
        /// The stat.
        stat: String,
        /// What it does.
        op: Op,
        /// Its value.
        value: Option<f64>,
    },
    /// A modifier of one of the wearer's attributes.
    #[non_exhaustive]
    Modifier {
        /// The attribute.
        attribute: String,
        /// What it does.
        op: Op,
        /// Its value.
        value: Option<f64>,
        /// Its effect, unless it is written on the item or the affix.
        effect: Option<String>,
        /// How often it executes, if its effect is periodic.
        every: Option<Interval>,
        /// Its type of bonus.
        bonus_type: Option<String>,
        /// Its `for`, in words.
        only_for: Option<String>,
    },
    /// A granted effect. Its description and its modifiers follow.
    #[non_exhaustive]
    Effect {
        /// The effect.
        effect: String,
        /// Its level.
        level: f64,
    },
    /// A granted ability. Its description follows.
    #[non_exhaustive]
    Ability {
        /// The ability.
        ability: String,
        /// Its level.
        level: f64,
        /// How much a use takes of each attribute.
        cost: Vec<(String, Option<f64>)>,
        /// Its cooldown.
        cooldown: Option<Interval>,
        /// Its cast time.
        cast_time: Option<Interval>,
        /// How many charges it has.
        charges: u32,
    },
    /// One of the `changes` or `gives` of the ability above.
    #[non_exhaustive]
    OnUse {
        /// What each use does.
        outcome: UseOutcome,
    },
    /// A granted attribute set.
    #[non_exhaustive]
    AttributeSet {
        /// The set.
        set: String,
    },
    /// Its `requires`. The line is active if that is met.
    #[non_exhaustive]
    Requires {
        /// The formula, as it is written.
        formula: String,
    },
    /// Its `equip_if`. The line is active if that holds now.
    #[non_exhaustive]
    EquipIf {
        /// The formula, as it is written.
        formula: String,
    },
    /// The box that it takes in a grid, unturned, if that is more than one cell.
    #[non_exhaustive]
    Size {
        /// Its columns.
        width: u16,
        /// Its rows.
        height: u16,
    },
    /// The `price` of one unit, before a shop's `markup` or `pays`.
    #[non_exhaustive]
    Price {
        /// The price.
        price: Option<f64>,
    },
    /// A set that it is a piece of.
    #[non_exhaustive]
    Set {
        /// How many distinct pieces count for the wearer.
        pieces: usize,
        /// How many the set has.
        of: usize,
    },
    /// A bonus of that set. What it gives follows.
    #[non_exhaustive]
    SetBonus {
        /// How many pieces it needs.
        pieces: u32,
    },
}

/// What a use of a granted ability does to its item, or gives. Each name is a key of the content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UseOutcome {
    /// It sets a counter.
    #[non_exhaustive]
    Set {
        /// The counter.
        counter: String,
        /// Its new value.
        #[serde(with = "definition_kit::json::whole")]
        value: i64,
    },
    /// It adds to a counter.
    #[non_exhaustive]
    Add {
        /// The counter.
        counter: String,
        /// What is added.
        #[serde(with = "definition_kit::json::whole")]
        amount: i64,
        /// The most that this raises it to.
        #[serde(default, with = "definition_kit::json::optional_whole")]
        max: Option<i64>,
    },
    /// The item gets this definition.
    Becomes(String),
    /// The item is rolled for this rarity.
    Roll(String),
    /// The item gets this affix.
    AddAffix(String),
    /// It is sure to give an item.
    #[non_exhaustive]
    Gives {
        /// Its definition.
        item: String,
        /// How many units.
        units: u32,
    },
    /// It gives things that are rolled.
    GivesLoot,
}

/// A period, a cooldown or a cast time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interval {
    /// How many seconds or events it is.
    pub length: Option<f64>,
    /// The tag of the event that it counts, unless it is in seconds.
    pub event: Option<String>,
}

impl fmt::Display for Tooltip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{}", line.text))
    }
}
