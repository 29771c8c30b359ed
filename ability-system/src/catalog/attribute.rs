//! Attributes and their sets, compiled.

use definition_kit::__private::{Advise, Define};
use definition_kit::{Checker, Definitions, Visibility};
use gameplay_tags::__private::{NameMap, same_name};

use super::builder::Code;
use super::{CHANNELS, Hooks, Rank, Stage, Tables};
use crate::attribute::Bounds;
use crate::formula::{Input, Program, Read, Scope};
use crate::{AttributeId, AttributeSetDef, AttributeSetId, BoundDef};

/// A compiled attribute set.
#[derive(Debug)]
pub struct AttributeSetDefinition {
    pub(crate) attributes: Vec<AttributeId>,
}

impl AttributeSetDefinition {
    /// Its attributes, in the order they were written.
    #[inline]
    pub fn attributes(&self) -> &[AttributeId] {
        &self.attributes
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Bound {
    Fixed(f64),
    Attribute(AttributeId),
}

/// A compiled attribute.
#[derive(Debug)]
pub struct AttributeDefinition {
    /// `Set.Name`.
    qualified: Box<str>,
    /// Where `Name` starts in it.
    split: usize,
    is_ambiguous: bool,
    display_name: Option<Box<str>>,
    pub(crate) set: AttributeSetId,
    pub(crate) base: f64,
    pub(crate) min: Option<Bound>,
    pub(crate) max: Option<Bound>,
    /// Those of its bounds that are numbers.
    pub(crate) fixed_bounds: Bounds,
    pub(crate) follows: Option<Program>,
    /// The number of that formula among the catalog's.
    pub(crate) follows_by: Option<u32>,
    pub(crate) meta: bool,
    /// It is the built-in `Health`.
    pub(crate) is_health: bool,
    visibility: Visibility,
    pub(crate) hooks: Hooks,
    /// Its current value is just the fold of its modifiers, and nothing follows from it.
    pub(crate) is_independent: bool,
    /// The attributes that have this one as a bound.
    pub(crate) bounds_of: Vec<AttributeId>,
    /// Each channel's place in the order of evaluation, and then the current value's.
    pub(super) ranks: [Rank; CHANNELS + 1],
    /// The channels after which some magnitude reads a source's value.
    pub(crate) source_channels: Vec<u8>,
    /// Some lasting modifier, condition or other attribute has a live read of it.
    pub(crate) is_read: bool,
    /// Not all of those reads wait for its current value: a condition has one, or one is of its base or
    /// of a channel.
    pub(crate) is_read_early: bool,
    /// A condition of the host can depend on it.
    pub(crate) feeds_host: bool,
}

impl AttributeDefinition {
    /// The shortest name that finds it: `Armor`, or `Combat.Armor` where two sets have one.
    pub fn name(&self) -> &str {
        if self.is_ambiguous { &self.qualified } else { self.own_name() }
    }

    /// The name that players see; without one, the name that it has within its set.
    pub fn display_name(&self) -> &str {
        self.display_name.as_deref().unwrap_or(self.own_name())
    }

    pub(crate) fn own_name(&self) -> &str {
        &self.qualified[self.split..]
    }

    /// The set that it belongs to.
    pub fn set(&self) -> AttributeSetId {
        self.set
    }

    /// Whether it only passes amounts to its set's hooks, and so always reads 0.
    pub fn is_meta(&self) -> bool {
        self.meta
    }

    /// Which clients it reaches.
    pub fn visibility(&self) -> Visibility {
        self.visibility
    }

    /// The attributes that its `follows` reads.
    pub(crate) fn followed(&self) -> impl Iterator<Item = Read> {
        self.follows.iter().flat_map(Program::inputs).filter_map(Input::read)
    }

    #[inline]
    pub(crate) fn rank(&self, stage: Stage) -> Rank {
        self.ranks[stage.index()]
    }
}

pub(crate) fn refer_to_attribute(
    checker: &mut Checker,
    attributes: &Definitions<AttributeId, AttributeDefinition>,
    name: &str,
) -> Option<AttributeId> {
    attributes.id(name).or_else(|| {
        // Telling an ambiguous name from an unknown one looks at every attribute.
        if !checker.wants_suggestions() {
            checker.error(format!("there is no attribute `{name}`, or more than one set has it"));
            return None;
        }
        let sharing = attributes.iter().filter(|(_, other)| same_name(other.own_name(), name));
        let choices: Vec<_> = sharing.map(|(_, other)| format!("`{}`", other.qualified)).collect();
        if choices.is_empty() {
            return attributes.refer(checker, name);
        }
        let problem = checker.error(format!("more than one set has an attribute `{name}`"));
        problem.advise(format!("write {}", choices.join(" or ")));
        None
    })
}

/// A base that is given apart from its attribute's definition.
#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct DefaultBase {
    pub(super) set: String,
    pub(super) attribute: String,
    pub(super) base: f64,
}

/// Puts these bases in the sets. New attributes go last, because hooks find theirs by position.
pub(super) fn with_defaults(
    sets: &[(String, AttributeSetDef)],
    defaults: &[DefaultBase],
) -> Vec<(String, AttributeSetDef)> {
    let mut sets = sets.to_vec();
    let (mut set_at, mut attribute_at) = (NameMap::new(), NameMap::new());
    for (position, (set, def)) in sets.iter().enumerate() {
        set_at.insert(set, position);
        for (within, (attribute, _)) in def.attributes.iter().enumerate() {
            attribute_at.insert(&format!("{set}.{attribute}"), (position, within));
        }
    }
    for DefaultBase { set, attribute, base } in defaults {
        let qualified = format!("{set}.{attribute}");
        if let Some(&(position, within)) = attribute_at.get(&qualified) {
            sets[position].1.attributes[within].1.0.base = *base;
            continue;
        }
        let position = set_at.get(set).copied().unwrap_or(sets.len());
        if position == sets.len() {
            set_at.insert(set, position);
            sets.push((set.clone(), AttributeSetDef::new()));
        }
        let attributes = &mut sets[position].1.attributes;
        attribute_at.insert(&qualified, (position, attributes.len()));
        attributes.push((attribute.clone(), (*base).into()));
    }
    sets
}

pub(super) fn compile(
    checker: &mut Checker,
    tables: &mut Tables,
    code: &Code,
    sets: &[(AttributeSetId, &str, &AttributeSetDef)],
) {
    let mut by_own_name = NameMap::<usize>::new();
    for (name, _) in sets.iter().flat_map(|(_, _, set)| &set.attributes) {
        by_own_name.insert(name, by_own_name.get(name).map_or(1, |count| count + 1));
    }

    let mut declared = Vec::new();
    for &(set, set_name, set_def) in sets {
        let hooks = Vec::from_iter(code.hooks.iter().filter(|it| same_name(&it.set, set_name)));
        let mut attributes = Vec::new();
        for (name, def) in &set_def.attributes {
            checker.within("attribute_sets", set_name, |checker| {
                checker.at(name.as_str(), |checker| {
                    if name.trim().is_empty() || name.contains('.') {
                        checker.error("an attribute needs a name, with no dot in it");
                        return;
                    }
                    let qualified = format!("{set_name}.{name}");
                    let Some(id) = tables.attributes.declare(checker, &qualified) else { return };
                    let is_ambiguous = by_own_name.get(name) != Some(&1);
                    if !is_ambiguous {
                        tables.attributes.alias(name, id);
                    }
                    if def.0.meta && def.0.base != 0.0 {
                        checker.error("a meta attribute always has a base of 0");
                    }
                    let compiled = AttributeDefinition {
                        split: qualified.len() - name.len(),
                        qualified: qualified.into(),
                        is_ambiguous,
                        display_name: def.0.name.as_deref().map(Into::into),
                        set,
                        base: checker.finite("base", def.0.base) + 0.0,
                        min: None,
                        max: None,
                        fixed_bounds: Bounds::NONE,
                        follows: None,
                        follows_by: None,
                        is_health: false,
                        meta: def.0.meta,
                        visibility: def.0.replicate.unwrap_or(Visibility::All),
                        hooks: Hooks::of(name, &hooks),
                        is_independent: hooks.is_empty(),
                        bounds_of: Vec::new(),
                        ranks: [0; CHANNELS + 1],
                        source_channels: Vec::new(),
                        is_read: false,
                        is_read_early: false,
                        feeds_host: false,
                    };
                    tables.attributes.define(id, compiled);
                    attributes.push(id);
                    declared.push((id, set_name, name.as_str(), def));
                });
            });
        }
        tables.sets.define(set, AttributeSetDefinition { attributes });
    }

    for (id, set, name, def) in declared {
        let [min, max] = [("min", &def.0.min), ("max", &def.0.max)].map(|(key, bound)| {
            let bound = bound.as_ref()?;
            checker.within("attribute_sets", set, |checker| {
                checker.at(name, |checker| compile_bound(checker, tables, set, key, bound))
            })
        });
        for bound in [min, max] {
            if let Some(Bound::Attribute(other)) = bound
                && let Some(other) = tables.attributes.get_mut(other)
            {
                other.bounds_of.push(id);
            }
        }
        let follows = def.0.follows.as_ref().map(|formula| {
            checker.within("attribute_sets", set, |checker| {
                checker.within(name, "follows", |checker| {
                    if def.0.meta {
                        (checker
                            .error("a meta attribute always reads 0, and cannot follow others"))
                        .advise("leave out `meta`, or `follows`");
                    }
                    tables.formula(checker, Scope::Attributes, formula)
                })
            })
        });
        if let Some(attribute) = tables.attributes.get_mut(id) {
            (attribute.min, attribute.max, attribute.follows) = (min, max, follows);
            let fixed = |bound, none| if let Some(Bound::Fixed(it)) = bound { it } else { none };
            attribute.fixed_bounds =
                Bounds { min: fixed(min, Bounds::NONE.min), max: fixed(max, Bounds::NONE.max) };
        }
    }

    for hooks in &code.hooks {
        checker.at("hooks", |checker| tables.sets.refer(checker, &hooks.set));
    }
}

/// Finds the attributes with no hooks that are not independent either, once all reads are known.
pub(super) fn note_independence(tables: &mut Tables) {
    for id in Vec::from_iter(tables.attributes.iter().map(|(id, _)| id)) {
        if let Some(def) = tables.attributes.get_mut(id) {
            let is_bound = def.min.or(def.max).is_some() || !def.bounds_of.is_empty();
            def.is_independent &= !(is_bound || def.meta || def.is_read);
        }
    }
}

/// A bound's name is looked for in its own set first.
fn compile_bound(
    checker: &mut Checker,
    tables: &Tables,
    set: &str,
    key: &str,
    bound: &BoundDef,
) -> Option<Bound> {
    match bound {
        BoundDef::Fixed(value) => Some(Bound::Fixed(checker.finite(key, *value) + 0.0)),
        BoundDef::Attribute(name) => (tables.attributes.id(format!("{set}.{name}")))
            .or_else(|| checker.at(key, |c| refer_to_attribute(c, &tables.attributes, name)))
            .map(Bound::Attribute),
    }
}
