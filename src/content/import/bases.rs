//! Adds the rows of attribute tables: as the bases that sets start with, or as an archetype's.

use ability_system::__private::CompileAbilities;
use definition_kit::nearest;
use gameplay_tags::__private::{NameMap, same_name};

use super::inherited::{self, Row};
use super::readings::{self, Actor, Reading};
use crate::content::cursor::Cursor;
use crate::content::mismatch::is_near_miss;
use crate::content::origins::{ATTRIBUTE_ROWS, Origin, Origins, rows_of};
use crate::content::recipe::Recipe;
use crate::content::templates::Heirs;
use crate::content::tree::Entry;

/// Finding the nearest name looks at every name, so only this many rows get one.
const MOST_SUGGESTIONS: usize = 200;

/// Adds every attribute table of a pack, once all its sets and archetypes are in the recipe.
pub(in crate::content) fn add_bases<'tree>(
    tables: &[(Cursor<'tree, '_>, Option<&Reading>)],
    heirs: &Heirs<'tree>,
    origins: &mut Origins<'tree>,
    recipe: &mut Recipe,
) {
    let mut sets = NameMap::new();
    for (set, attributes) in recipe.gear.abilities().set_names() {
        let mut names = NameMap::new();
        attributes.into_iter().for_each(|name| _ = names.insert(name, ()));
        sets.insert(set, names);
    }
    let mut bases = Bases { heirs, origins, recipe, sets, suggestions: MOST_SUGGESTIONS };

    let mut new_sets = NameMap::<NameMap<()>>::new();
    let for_everyone =
        tables.iter().filter(|(_, reading)| reading.is_none_or(|it| it.actor.is_none()));
    for (set, attribute) in for_everyone.flat_map(|(rows, _)| bases.defaults(rows)) {
        new_sets.get_or_default(set).insert(attribute, ());
    }
    new_sets.iter().for_each(|(set, names)| _ = bases.sets.insert(set, names.clone()));

    let mut by_actor = NameMap::<Vec<Row>>::new();
    for (rows, reading) in tables {
        if let Some(reading @ Reading { actor: Some(actor), .. }) = reading {
            by_actor.get_or_default(&actor.name).extend(bases.of_actor(rows, reading, actor));
        }
    }
    inherited::hand_down(&by_actor, heirs, origins, recipe);
}

struct Bases<'a, 'tree> {
    heirs: &'a Heirs<'tree>,
    origins: &'a mut Origins<'tree>,
    recipe: &'a mut Recipe,
    /// The sets that no row may add to, each with its attributes.
    sets: NameMap<NameMap<()>>,
    /// How many more rows get a suggestion.
    suggestions: usize,
}

impl<'tree> Bases<'_, 'tree> {
    /// Adds a table that is for no one archetype. Gives the attributes that it defines.
    fn defaults(&mut self, rows: &Cursor<'tree, '_>) -> Vec<(&'tree str, &'tree str)> {
        let (help, mut defined) = (readings::advice_on_repeats(rows.file, "actor"), Vec::new());
        for row in rows.entries() {
            let Some((set, attribute)) = set_and_attribute(row) else {
                let error = rows.key_error(row, format!("the row `{}` names no set", row.key));
                rows.file.report(error.advise("name it `Set.Attribute`, such as `Combat.Armor`"));
                continue;
            };
            let name = format!("{set}.{attribute}");
            if self.fits(rows, row, set, attribute)
                && self.origins.claim_as(ATTRIBUTE_ROWS, &name, "row", rows, row, Some(&help))
            {
                let base = rows.at(row).read().unwrap_or_default();
                self.recipe.gear.abilities().attribute_default(set, attribute, base);
                if self.sets.get(set).is_none() {
                    self.doubt_new_set(rows, row, set, attribute);
                    defined.push((set, attribute));
                }
            }
        }
        defined
    }

    /// Adds a table that is for one archetype, which may be abstract. Gives the rows that count.
    fn of_actor(
        &mut self,
        rows: &Cursor<'tree, '_>,
        reading: &Reading,
        actor: &Actor,
    ) -> Vec<Row<'tree>> {
        let builder = self.recipe.gear.abilities();
        let position = builder.archetype_names().position(|it| same_name(it.0, &actor.name));
        if position.is_none() && !self.heirs.is_abstract("actor", &actor.name) {
            let nearest = nearest(&actor.name, builder.archetype_names().map(|it| it.0));
            let help = nearest.map(|nearest| format!("did you mean `{nearest}`?"));
            reading.file.report(actor.if_unknown.clone().advise_if(help));
            return Vec::new();
        }
        let name = builder
            .archetype_names()
            .map(|it| it.0)
            .chain(self.origins.names("actors"))
            .find(|it| same_name(it, &actor.name));
        let name = name.unwrap_or(&actor.name).to_owned();
        let own_sets = inherited::sets_reached(&name, self.heirs, self.recipe);
        let (table, mut added) = (rows_of(&name), Vec::new());
        for row in rows.entries() {
            let parts = set_and_attribute(row);
            let key = parts.map_or_else(|| row.key.to_string(), |(set, it)| format!("{set}.{it}"));
            if parts.is_some_and(|(set, attribute)| !self.fits(rows, row, set, attribute))
                || !self.origins.claim_as(&table, &key, "row", rows, row, None)
            {
                continue;
            }
            // A set that only such tables know is theirs to define, if the archetype asks for it.
            if let Some((set, attribute)) = parts
                && self.sets.get(set).is_none()
                && own_sets.get(set).is_some()
                && self.origins.get(ATTRIBUTE_ROWS, &key).is_none()
                && self.origins.claim_as(ATTRIBUTE_ROWS, &key, "row", rows, row, None)
            {
                self.recipe.gear.abilities().attribute_default(set, attribute, 0.0);
            }
            self.doubt_second_base(rows, row, &name);
            let base = rows.at(row).read().unwrap_or_default();
            if let Some(position) = position {
                self.recipe.gear.abilities().archetype_base(position, &key, base);
            }
            added.push(Row {
                attribute: key,
                base,
                origin: Origin { file: rows.file, entry: row },
            });
        }
        added
    }

    /// Whether the row names an attribute that its set has, or a set that tables may define. Any
    /// other is reported.
    fn fits(&mut self, rows: &Cursor<'tree, '_>, row: &'tree Entry, set: &str, name: &str) -> bool {
        let Some(known) = self.sets.get(set).filter(|known| known.get(name).is_none()) else {
            return true;
        };
        self.suggestions = self.suggestions.saturating_sub(1);
        let nearest = (self.suggestions > 0).then(|| nearest(name, known.iter().map(|it| it.0)));
        let help = match nearest.flatten() {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "a table adds no attribute to a set that is defined elsewhere: add it there, \
                     or put it in a new set"
                .into(),
        };
        let error = rows.key_error(row, format!("the set `{set}` has no attribute `{name}`"));
        rows.file.report(error.advise(help));
        false
    }

    /// A misspelled set would be defined anew, and the one that was meant would keep its base.
    fn doubt_new_set(&self, rows: &Cursor, row: &Entry, set: &str, attribute: &str) {
        let mut having = self.sets.iter().filter(|(_, names)| names.get(attribute).is_some());
        if let Some((meant, _)) = having.find(|(other, _)| is_near_miss(set, other)) {
            let warning =
                rows.file.warning(row.key_span, format!("this row defines a new set `{set}`"));
            rows.file.report(warning.advise(format!("did you mean `{meant}.{attribute}`?")));
        }
    }

    fn doubt_second_base(&self, rows: &Cursor, row: &Entry, archetype: &str) {
        let Some(origin) = self.origins.get("actors", archetype) else { return };
        let Some(written) = origin.entry.node.entry("attributes") else { return };
        let own_name = set_and_attribute(row).map_or(&*row.key, |(_, attribute)| attribute);
        if let Some(first) = written.node.entry(&row.key).or_else(|| written.node.entry(own_name)) {
            let message =
                format!("this row replaces the base that `{archetype}` has in `attributes`");
            let warning = rows.file.warning(row.key_span, message);
            rows.file.report(warning.first_defined_at(origin.file.place(first.key_span)));
        }
    }
}

fn set_and_attribute(row: &Entry) -> Option<(&str, &str)> {
    row.key.rsplit_once('.').map(|(set, attribute)| (set.trim(), attribute.trim()))
}
