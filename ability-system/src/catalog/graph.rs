//! Orders things that depend on each other, and finds the loops that prevent it.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;

/// Nodes are numbered from 0, and an edge leads from a node to one that depends on it.
#[derive(Debug)]
pub struct Dependencies(DiGraph<(), ()>);

/// An order in which to work things out.
#[derive(Debug)]
pub struct Order {
    /// Every node, after all that it depends on.
    pub nodes: Vec<usize>,
    /// Each group of nodes that depend on themselves, in rising order.
    pub loops: Vec<Vec<usize>>,
}

impl Dependencies {
    /// So many nodes, none of which depends on another.
    pub fn new(nodes: usize) -> Self {
        let mut graph = DiGraph::with_capacity(nodes, nodes);
        (0..nodes).for_each(|_| _ = graph.add_node(()));
        Self(graph)
    }

    pub(super) fn add_node(&mut self) -> usize {
        self.0.add_node(()).index()
    }

    /// Notes that one node depends on another.
    pub fn add(&mut self, cause: usize, dependent: usize) {
        self.0.add_edge(NodeIndex::new(cause), NodeIndex::new(dependent), ());
    }

    /// For each node, whether it is one of `causes` or depends on one.
    pub(super) fn reached_from(&self, causes: impl Iterator<Item = usize>) -> Vec<bool> {
        let (mut reached, mut search) = (vec![false; self.0.node_count()], Dfs::empty(&self.0));
        search.stack.extend(causes.map(NodeIndex::new));
        while let Some(node) = search.next(&self.0) {
            reached[node.index()] = true;
        }
        reached
    }

    /// For each node, whether it is one of `results` or one depends on it.
    pub(super) fn leading_to(&self, results: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut reversed = self.0.clone();
        reversed.reverse();
        Self(reversed).reached_from(results)
    }

    /// The order, and the loops that prevent one.
    pub fn order(&self) -> Order {
        let mut order = Order { nodes: Vec::new(), loops: Vec::new() };
        // Kosaraju's search does not recurse, so a long chain cannot overflow the stack.
        for group in kosaraju_scc(&self.0).into_iter().rev() {
            order.nodes.extend(group.iter().map(|node| node.index()));
            if group.len() > 1 || self.0.contains_edge(group[0], group[0]) {
                let mut nodes: Vec<_> = group.into_iter().map(NodeIndex::index).collect();
                nodes.sort_unstable();
                order.loops.push(nodes);
            }
        }
        order.loops.sort();
        order
    }
}

/// `` `a`, `b` and `c` ``.
pub fn list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    names.dedup();
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}
