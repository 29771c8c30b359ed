//! Which definitions of one table extend which.

use definition_kit::nearest;
use gameplay_tags::__private::NameMap;

use super::{ABSTRACT, EXTENDS, Table, are_used_by};
use crate::content::cursor::{Cursor, Part};
use crate::content::origins::{Origin, Origins};
use crate::content::recipe::RustNames;
use crate::content::tree::Value;
use crate::content::untyped::Wanted;

/// The most templates that a definition may have, counting those of its templates.
const MOST_TEMPLATES: usize = 64;

/// Finding the nearest name looks at every name, so only this many unknown parents get one.
const MOST_SUGGESTIONS: usize = 200;

/// The definitions of one table that have `extends` or `abstract`, and those that they extend.
pub(in crate::content) struct Family<'tree> {
    table: Table,
    members: Vec<Member<'tree>>,
    positions: NameMap<usize>,
}

struct Member<'tree> {
    origin: Origin<'tree>,
    is_abstract: bool,
    parents: Vec<usize>,
    /// Its templates in the order they are merged, and then itself. Empty until it is traced.
    lineage: Vec<usize>,
    /// While it is being traced, its position on the way.
    depth: Option<usize>,
    /// Its lineage is not known, for a reason that has been reported.
    is_broken: bool,
}

/// Where parents are looked for.
struct Search<'a, 'tree> {
    origins: &'a Origins<'tree>,
    in_rust: Option<&'a RustNames<'a>>,
    /// How many more unknown parents get a suggestion.
    suggestions: usize,
}

impl<'tree> Family<'tree> {
    /// Reads `extends` and `abstract` of these definitions, and reports their mistakes. With no
    /// `in_rust` a file of the pack is missing, so a parent that is not found is not reported.
    pub(in crate::content) fn of(
        table: Table,
        definitions: &[Origin<'tree>],
        origins: &Origins<'tree>,
        in_rust: Option<&RustNames>,
    ) -> Self {
        let mut family = Self { table, members: Vec::new(), positions: NameMap::new() };
        let mut search = Search { origins, in_rust, suggestions: MOST_SUGGESTIONS };
        for &origin in definitions.iter().filter(|origin| are_used_by(origin.entry)) {
            let member = family.admit(origin);
            origin.visit(table.key, |at| {
                family.read_abstract(member, &at, in_rust);
                family.read_extends(member, &at, &mut search);
            });
        }
        (0..family.members.len()).for_each(|member| family.trace(member));
        family
    }

    /// Calls `read` with each member by itself, as it is written.
    pub(in crate::content) fn proofread(&self, mut read: impl FnMut(&str, &Cursor)) {
        for Member { origin, .. } in &self.members {
            let part = if are_used_by(origin.entry) { Part::Partial } else { Part::Whole };
            origin.visit(self.table.key, |at| read(&origin.entry.key, &at.as_part(part)));
        }
    }

    /// Whether the definition of this name is abstract.
    pub(in crate::content) fn is_abstract(&self, name: &str) -> bool {
        self.positions.get(name).is_some_and(|&member| self.members[member].is_abstract)
    }

    /// The lineage of a definition that has `extends` or `abstract`, unless it is broken.
    pub(in crate::content) fn lineage(&self, name: &str) -> Option<Vec<Origin<'tree>>> {
        let member = &self.members[*self.positions.get(name)?];
        let lineage = member.lineage.iter().map(|&layer| self.members[layer].origin);
        (!member.is_broken).then(|| lineage.collect())
    }

    /// Each member that will be merged, with its templates.
    pub(super) fn heirs(
        &self,
    ) -> impl Iterator<Item = (Origin<'tree>, impl Iterator<Item = Origin<'tree>>)> {
        self.members.iter().filter(|it| !it.is_abstract && !it.is_broken).map(|heir| {
            let templates = heir.lineage.iter().rev().skip(1);
            (heir.origin, templates.map(|&template| self.members[template].origin))
        })
    }

    fn admit(&mut self, origin: Origin<'tree>) -> usize {
        self.positions.get(&origin.entry.key).copied().unwrap_or_else(|| {
            self.positions.insert(&origin.entry.key, self.members.len());
            self.members.push(Member {
                origin,
                is_abstract: false,
                parents: Vec::new(),
                lineage: Vec::new(),
                depth: None,
                is_broken: false,
            });
            self.members.len() - 1
        })
    }

    fn read_abstract(&mut self, member: usize, at: &Cursor, in_rust: Option<&RustNames>) {
        let Some(value) = at.get(ABSTRACT) else { return };
        let member = &mut self.members[member];
        match value.read() {
            Some(is_abstract) => member.is_abstract = is_abstract,
            None => member.is_broken = true,
        }
        // Compiling would find this, but it never sees an abstract definition.
        let name = &member.origin.entry.key;
        if member.is_abstract && in_rust.is_some_and(|names| names.has(self.table.key, name)) {
            let error = at.error(format!("the {} `{name}` is defined twice", self.table.kind));
            at.file.report(error.advise("it is also built in, or defined in Rust"));
        }
    }

    fn read_extends(&mut self, member: usize, at: &Cursor, search: &mut Search<'_, 'tree>) {
        let Some(extends) = at.get(EXTENDS) else { return };
        // A cell is a list, unless all of it is one name with a space in it.
        if let Value::Cell(cell) = &extends.node.value {
            let is_a_name = search.origins.get(self.table.key, &cell.text).is_some();
            _ = cell.settle(if is_a_name { Wanted::Text } else { Wanted::List }, extends.node.span);
        }
        let mut add = |name: &Cursor| match search.parent(self.table, name) {
            Some(parent) => {
                let parent = self.admit(parent);
                self.members[member].parents.push(parent);
            }
            None => self.members[member].is_broken = true,
        };
        match extends.node.value.typed() {
            Value::List(_) => extends.elements().for_each(|name| add(&name)),
            _ => add(&extends),
        }
    }

    /// Works out the lineage of a member and of all its templates. It keeps a stack of its own,
    /// because a chain can be of any length before it is refused.
    fn trace(&mut self, start: usize) {
        if !self.members[start].lineage.is_empty() {
            return;
        }
        // Each member on the way from `start`, with how many of its parents are done.
        let mut way = vec![(start, 0)];
        self.members[start].depth = Some(0);
        while let Some((member, parents_done)) = way.last_mut() {
            let member = *member;
            let Some(&parent) = self.members[member].parents.get(*parents_done) else {
                way.pop();
                self.members[member].depth = None;
                self.inherit(member);
                continue;
            };
            *parents_done += 1;
            if let Some(depth) = self.members[parent].depth {
                self.refuse_loop(member, way[depth..].iter().map(|&(member, _)| member));
            } else if self.members[parent].lineage.is_empty() {
                self.members[parent].depth = Some(way.len());
                way.push((parent, 0));
            }
        }
    }

    /// Puts together the lineage of a member whose parents have theirs.
    fn inherit(&mut self, member: usize) {
        let Member { ref parents, mut is_broken, .. } = self.members[member];
        is_broken |= parents.iter().any(|&parent| self.members[parent].is_broken);
        let mut lineage = Vec::new();
        for &parent in parents {
            if is_broken || lineage.contains(&parent) {
                continue;
            }
            for &template in &self.members[parent].lineage {
                if !lineage.contains(&template) {
                    lineage.push(template);
                }
            }
            if lineage.len() > MOST_TEMPLATES {
                let name = self.name(member);
                let message =
                    format!("`{name}` has more templates than the limit of {MOST_TEMPLATES}");
                self.refuse(member, message, "the templates of its templates count too");
                is_broken = true;
            }
        }
        lineage.push(member);
        (self.members[member].lineage, self.members[member].is_broken) = (lineage, is_broken);
    }

    /// Reports that `last` extends the first of a `chain` that leads to it.
    fn refuse_loop(&mut self, last: usize, chain: impl ExactSizeIterator<Item = usize>) {
        const MOST_NAMES: usize = 8;
        if std::mem::replace(&mut self.members[last].is_broken, true) {
            return;
        }
        let (name, length) = (self.name(last), chain.len());
        let mut names: Vec<_> =
            chain.take(MOST_NAMES).map(|it| format!("`{}`", self.name(it))).collect();
        if length > MOST_NAMES {
            names.push(format!("{} more", length - MOST_NAMES));
        }
        let message = match length {
            1 => format!("`{name}` extends itself"),
            _ => format!(
                "templates form a loop: `{name}` extends {}",
                names.join(", which extends ")
            ),
        };
        self.refuse(last, message, "move what they share to a template that extends none of them");
    }

    fn refuse(&self, member: usize, message: String, help: &str) {
        self.members[member].origin.visit(self.table.key, |at| {
            at.file.report(at.get(EXTENDS).unwrap_or(at).error(message).advise(help));
        });
    }

    fn name(&self, member: usize) -> &'tree str {
        &self.members[member].origin.entry.key
    }
}

impl<'tree> Search<'_, 'tree> {
    /// The definition that a value of `extends` names. If there is none, that is reported.
    fn parent(&mut self, Table { key, kind }: Table, at: &Cursor) -> Option<Origin<'tree>> {
        let Some(name) = at.node.text() else {
            at.refuse(&format!("the name of another {kind}, or a list of such names"));
            return None;
        };
        if let Some(parent) = self.origins.get(key, name) {
            return Some(parent);
        }
        let error = if self.in_rust?.has(key, name) {
            at.error(format!(
                "the {kind} `{name}` is built in or defined in Rust, so it cannot be extended"
            ))
            .advise("only a definition in a TOML or JSON file can be a template")
        } else if let Some(other) = self.origins.table_that_has(name) {
            at.error(format!("`{name}` is one of the `{other}`, and not one of the `{key}`"))
                .advise("a definition can extend only those of its own kind")
        } else {
            self.suggestions = self.suggestions.saturating_sub(1);
            let nearest = (self.suggestions > 0).then(|| nearest(name, self.origins.names(key)));
            at.error(format!("there is no {kind} `{name}` to extend"))
                .advise_if(nearest.flatten().map(|nearest| format!("did you mean `{nearest}`?")))
        };
        at.file.report(error);
        None
    }
}
