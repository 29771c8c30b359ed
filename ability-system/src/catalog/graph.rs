//! Orders things that depend on each other, and finds the loops that prevent it.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// Nodes are numbered from 0, and an edge leads from a node to one that depends on it.
pub(super) struct Dependencies(DiGraph<(), ()>);

pub(super) struct Order {
    /// Every node, after all that it depends on.
    pub(super) nodes: Vec<usize>,
    /// Each group of nodes that depend on themselves, in rising order.
    pub(super) loops: Vec<Vec<usize>>,
}

impl Dependencies {
    pub(super) fn new(nodes: usize) -> Self {
        let mut graph = DiGraph::with_capacity(nodes, nodes);
        (0..nodes).for_each(|_| _ = graph.add_node(()));
        Self(graph)
    }

    pub(super) fn add_node(&mut self) -> usize {
        self.0.add_node(()).index()
    }

    pub(super) fn add(&mut self, cause: usize, dependent: usize) {
        self.0.add_edge(NodeIndex::new(cause), NodeIndex::new(dependent), ());
    }

    pub(super) fn order(&self) -> Order {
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
pub(super) fn list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    names.dedup();
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}
