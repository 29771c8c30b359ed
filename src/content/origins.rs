//! Remembers where each name was defined, to take the problems of compiling back to their lines.

use std::collections::BTreeMap;

use definition_kit::__private::Segments;
use definition_kit::{KeyPath, Problem, Segment};
use gameplay_tags::__private::NameMap;
use rustc_hash::FxHashMap;

use super::Diagnostic;
use super::cursor::Cursor;
use super::file::File;
use super::tree::{Entry, Fate, Node, Span};

/// The table that the rows of attribute tables are listed under, as `Set.Attribute`.
pub(super) const ATTRIBUTE_ROWS: &str = "attribute rows";

#[derive(Clone, Copy)]
pub(super) struct Origin<'tree> {
    pub(super) file: &'tree File,
    pub(super) entry: &'tree Entry,
}

/// By table and then by name. Redirects are under `redirects.items` and so on.
#[derive(Default)]
pub(super) struct Origins<'tree>(BTreeMap<String, NameMap<Origin<'tree>>>);

impl<'tree> Origins<'tree> {
    pub(super) fn get(&self, table: &str, name: &str) -> Option<Origin<'tree>> {
        self.0.get(table)?.get(name).copied()
    }

    /// Notes an entry of `parent` as the definition of its name. If the name has one already, this
    /// one is reported and the answer is false.
    pub(super) fn claim(
        &mut self,
        table: &str,
        kind: &str,
        parent: &Cursor<'tree, '_>,
        entry: &'tree Entry,
    ) -> bool {
        if let Some(first) = self.get(table, &entry.key) {
            let place = first.file.place(first.entry.key_span);
            parent.refuse_repeat(entry, kind, &first.entry.key, place);
            return false;
        }
        let names = self.0.entry(table.into()).or_default();
        names.insert(&entry.key, Origin { file: parent.file, entry });
        true
    }

    /// Reports each problem in the file that it comes from. Those from elsewhere are handed back.
    pub(super) fn report(&self, problems: &[Problem]) -> Vec<Diagnostic> {
        let mut visited = Visited::default();
        problems.iter().filter_map(|problem| self.report_one(problem, &mut visited)).collect()
    }

    fn report_one(&self, problem: &Problem, visited: &mut Visited<'tree>) -> Option<Diagnostic> {
        let diagnostic = Diagnostic::of_problem(problem);
        let mut path = problem.path().segments().to_vec();
        let Some((origin, depth)) = self.definition(&path) else { return Some(diagnostic) };
        if let Some((node, span)) = visited.descend(origin.entry, &mut path[depth..])
            && !self.names_a_damaged_effect(node)
        {
            let path = KeyPath::from_iter(path);
            origin.file.report(diagnostic.at(origin.file.place(span)).under(&path));
        }
        None
    }

    /// The definition that a path leads into, and how many of its segments name that.
    fn definition(&self, path: &[Segment]) -> Option<(Origin<'tree>, usize)> {
        let keys = path.iter().map_while(|segment| match segment {
            Segment::Key(key) => Some(&**key),
            Segment::Index(_) => None,
        });
        let find = |table: &str, name: &str, depth| Some((self.get(table, name)?, depth));
        match keys.collect::<Vec<_>>()[..] {
            ["redirects", kind, old] => find(&format!("redirects.{kind}"), old, 3),
            [table @ "attribute_sets", set, attribute] => {
                find(ATTRIBUTE_ROWS, &format!("{set}.{attribute}"), 3).or(find(table, set, 2))
            }
            [table, name, ..] => find(table, name, 2),
            _ => None,
        }
    }

    /// An effect that has lost its `duration` looks instant, and whatever grants it would be
    /// blamed for that.
    fn names_a_damaged_effect(&self, node: &Node) -> bool {
        let Some(effect) = node.text().and_then(|name| self.get("effects", name)) else {
            return false;
        };
        let duration = effect.entry.node.entry("duration").map(|entry| &entry.node);
        duration.unwrap_or(&effect.entry.node).fate.get() == Fate::Dropped
    }
}

/// What a table or a list holds, gathered once however many problems lie within it.
struct Children<'tree> {
    by_key: NameMap<&'tree Entry>,
    /// Each with its index as written.
    kept_elements: Vec<(usize, &'tree Node)>,
    has_lost_a_value: bool,
}

impl<'tree> Children<'tree> {
    fn of(node: &'tree Node) -> Self {
        let mut by_key = NameMap::new();
        // The first of a repeated key wins.
        node.entries().iter().rev().for_each(|entry| _ = by_key.insert(entry.read_as(), entry));
        let kept = node.elements().iter().enumerate().filter(|(_, element)| element.is_kept());
        Self { by_key, kept_elements: kept.collect(), has_lost_a_value: node.has_lost_a_value() }
    }
}

/// A cache of each visited node's [`Children`]. Reading is over, so they no longer change.
#[derive(Default)]
struct Visited<'tree>(FxHashMap<*const Node, Children<'tree>>);

impl<'tree> Visited<'tree> {
    fn children(&mut self, node: &'tree Node) -> &Children<'tree> {
        self.0.entry(node).or_insert_with(|| Children::of(node))
    }

    /// Follows a path as far as it exists, and makes its indices count the dropped elements too.
    ///
    /// There is no answer for a path through a dropped value, or to the table or list that lost
    /// one: what is wrong there most likely follows from the mistake that has been reported.
    fn descend(&mut self, from: &'tree Entry, path: &mut [Segment]) -> Option<(&'tree Node, Span)> {
        let (mut node, mut span) = (&from.node, from.mark());
        for segment in path {
            let children = self.children(node);
            let child = match segment {
                _ if !node.is_kept() => break,
                Segment::Key(key) => {
                    children.by_key.get(key).map(|&entry| (&entry.node, entry.mark()))
                }
                Segment::Index(index) => {
                    children.kept_elements.get(*index).map(|&(written, element)| {
                        *index = written;
                        (element, element.span)
                    })
                }
            };
            let Some(child) = child else { break };
            (node, span) = child;
        }
        (node.is_kept() && !self.children(node).has_lost_a_value).then_some((node, span))
    }
}
