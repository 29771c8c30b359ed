//! Takes the problems of compiling back to their lines.

use definition_kit::__private::Segments;
use definition_kit::{KeyPath, Problem, Segment};
use gameplay_tags::__private::NameMap;
use rustc_hash::FxHashMap;

use super::Diagnostic;
use super::file::File;
use super::origins::{ATTRIBUTE_ROWS, Origin, Origins, rows_of};
use super::templates::{Heir, Heirs};
use super::tree::{Entry, Fate, Node, Span};

/// Reports each problem in the file that it comes from. Those from elsewhere are handed back.
pub(super) fn report(problems: &[Problem], origins: &Origins, heirs: &Heirs) -> Vec<Diagnostic> {
    let mut tracer = Tracer {
        origins,
        heirs,
        visited: Visited::default(),
        findings: Vec::new(),
        positions: FxHashMap::default(),
    };
    let from_elsewhere = problems.iter().filter_map(|problem| tracer.trace(problem)).collect();
    for Finding { file, diagnostic, heirs } in tracer.findings {
        file.report(diagnostic.inherited_by(&heirs));
    }
    from_elsewhere
}

struct Tracer<'a> {
    origins: &'a Origins<'a>,
    heirs: &'a Heirs<'a>,
    visited: Visited<'a>,
    findings: Vec<Finding<'a>>,
    /// Positions in `findings`, by where the faulty value is written and by the message. So a
    /// mistake in a template is found once, however many definitions have inherited it.
    positions: FxHashMap<(*const File, usize, &'a str), usize>,
}

struct Finding<'a> {
    file: &'a File,
    diagnostic: Diagnostic,
    /// The definitions that have it from a template.
    heirs: Vec<&'a str>,
}

/// What a path leads into.
struct Definition<'a> {
    origin: Origin<'a>,
    heir: Option<&'a Heir<'a>>,
    /// How many segments of the path name it.
    depth: usize,
}

impl<'a> Definition<'a> {
    /// The tree that was compiled.
    fn tree(&self) -> &'a Entry {
        self.heir.map_or(self.origin.entry, |heir| &heir.merged)
    }

    /// The template that wrote a node of the tree, unless the definition itself did.
    fn template_of(&self, node: &Node) -> Option<Origin<'a>> {
        let (_, templates) = self.heir?.lineage.split_last()?;
        templates.get(usize::from(node.layer)).copied()
    }
}

impl<'a> Tracer<'a> {
    /// Finds the place of a problem. One that has none in any file is handed back.
    fn trace(&mut self, problem: &'a Problem) -> Option<Diagnostic> {
        let diagnostic = match self.heirs.explain_unknown(problem.message()) {
            Some(better) => better.under(problem.path()),
            None => Diagnostic::of_problem(problem),
        };
        let mut path = problem.path().segments().to_vec();
        let Some(definition) = self.definition(&path) else { return Some(diagnostic) };
        let (node, span) =
            self.visited.descend(definition.tree(), &mut path[definition.depth..])?;
        if self.names_a_damaged_effect(node) {
            return None;
        }

        let template = definition.template_of(node);
        if let Some(template) = template {
            path[1] = Segment::from(&*template.entry.key);
        }
        let file = template.unwrap_or(definition.origin).file;
        let diagnostic = diagnostic.at(file.place(span)).under(&KeyPath::from_iter(path));
        if self.heirs.is_empty() {
            file.report(diagnostic);
            return None;
        }
        let position = self.positions.entry((file, span.start(), problem.message()));
        let position = *position.or_insert_with(|| {
            self.findings.push(Finding { file, diagnostic, heirs: Vec::new() });
            self.findings.len() - 1
        });
        self.findings[position].heirs.extend(template.map(|_| &*definition.origin.entry.key));
        None
    }

    fn definition(&self, path: &[Segment]) -> Option<Definition<'a>> {
        let keys = path.iter().map_while(|segment| match segment {
            Segment::Key(key) => Some(&**key),
            Segment::Index(_) => None,
        });
        let find = |table: &str, name: &str, depth| self.find(table, name, depth);
        match keys.collect::<Vec<_>>()[..] {
            ["redirects", kind, old] => find(&format!("redirects.{kind}"), old, 3),
            [table @ "attribute_sets", set, attribute] => {
                find(ATTRIBUTE_ROWS, &format!("{set}.{attribute}"), 3).or(find(table, set, 2))
            }
            [table @ "actors", name, "attributes", attribute] => {
                find(&rows_of(name), attribute, 4).or(find(table, name, 2))
            }
            [table, name, ..] => find(table, name, 2),
            _ => None,
        }
    }

    fn find(&self, table: &str, name: &str, depth: usize) -> Option<Definition<'a>> {
        let origin = self.origins.get(table, name)?;
        Some(Definition { origin, heir: self.heirs.get(table, name), depth })
    }

    /// An effect that has lost its `duration` looks instant, and whatever grants it would be
    /// blamed for that.
    fn names_a_damaged_effect(&self, node: &Node) -> bool {
        let Some(effect) = node.text().and_then(|name| self.find("effects", name, 2)) else {
            return false;
        };
        let effect = &effect.tree().node;
        let duration = effect.entry("duration").map(|entry| &entry.node);
        [Some(effect), duration].into_iter().flatten().any(|it| it.fate.get() == Fate::Dropped)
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
        // A merged list has the elements of one layer after those of another.
        let lists = node.elements().chunk_by(|a, b| a.layer == b.layer);
        let written = lists.flat_map(|list| list.iter().enumerate());
        let kept = written.filter(|(_, element)| element.is_kept());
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
