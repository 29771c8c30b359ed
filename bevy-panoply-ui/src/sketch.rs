//! What a widget wants on screen, as plain data, and the one system that makes nodes of it. That
//! system touches only the nodes whose pieces differ from last time.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_panoply::panoply::{EffectHandle, Turn};
use bevy_panoply::prelude::*;

use crate::{Depicted, Icon, Slot, Spot, Theme, Tip};

/// What a node of a widget is for. To restyle a kind of part further than the [`Theme`] does, observe
/// `Add` of this and insert more, such as an `ImageNode` or a `BoxShadow`.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[reflect(Component, Clone)]
#[component(immutable)]
#[non_exhaustive]
pub enum Part {
    /// The back of a slot, a bar, a buff or a button.
    Well,
    /// The name of an empty slot.
    Label,
    /// The back of a pile, in the colour of its rarity.
    Tile,
    /// An [`Icon`].
    Icon,
    /// A name, or a line of a tooltip.
    Name,
    /// Units, stacks or charges.
    Count,
    /// The value of an attribute, or what stands at the end of a line.
    Value,
    /// A price in the corner of a slot.
    Price,
    /// The time that is left.
    Time,
    /// The full part of a bar, or how far a cast has come.
    Fill,
    /// What darkens something that is cooling down or cannot be used.
    Shade,
    /// The key of a button.
    Key,
    /// What takes the pointer and the focus. It lies over the rest.
    Handle,
}

impl Part {
    fn lies_on_a_picture(self) -> bool {
        matches!(self, Self::Count | Self::Price | Self::Time | Self::Key)
    }
}

/// The widget that a [`Part`] belongs to.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Clone)]
pub struct PartOf(pub Entity);

/// Which of a widget's things a piece shows. A piece keeps its entity while this stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Of {
    Widget,
    Spot(Spot),
    Pile(ItemId),
    Buff(EffectHandle),
    Line(usize),
}

#[derive(Clone, Debug, PartialEq)]
enum Content {
    Nothing,
    Text(String, Color),
    Icon(Depicted, Turn),
    Handle(Tip, Option<Slot>),
}

/// One node.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Piece {
    of: Of,
    part: Part,
    node: Node,
    fill: Color,
    edge: Color,
    content: Content,
}

impl Piece {
    pub(crate) fn fill(&mut self, fill: Color) -> &mut Self {
        self.fill = fill;
        self
    }

    pub(crate) fn edge(&mut self, edge: Color, theme: &Theme) -> &mut Self {
        (self.edge, self.node.border) = (edge, UiRect::all(px(1)));
        self.rounded(theme)
    }

    pub(crate) fn rounded(&mut self, theme: &Theme) -> &mut Self {
        self.node.border_radius = BorderRadius::all(px(theme.radius));
        self
    }

    pub(crate) fn icon(&mut self, depicted: Depicted, turn: Turn) {
        self.content = Content::Icon(depicted, turn);
    }

    pub(crate) fn handle(&mut self, tip: Tip, slot: Option<Slot>) -> &mut Self {
        self.content = Content::Handle(tip, slot);
        self
    }
}

/// Where text stands in its box.
#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
    TopLeft,
    BottomRight,
}

/// All of a widget, from back to front.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[require(Node, Painted)]
pub(crate) struct Sketch {
    /// The node that holds the pieces. It is a child, so that the widget's own is the game's to set.
    canvas: Node,
    pieces: Vec<Piece>,
}

impl Sketch {
    pub(crate) fn new(canvas: Node) -> Self {
        Self { canvas, pieces: Vec::new() }
    }

    pub(crate) fn sized(size: Vec2) -> Self {
        Self::new(Node { width: px(size.x), height: px(size.y), flex_shrink: 0.0, ..default() })
    }

    pub(crate) fn add(&mut self, of: Of, part: Part, node: Node) -> &mut Piece {
        let (fill, edge) = (Color::NONE, Color::NONE);
        self.pieces.push_mut(Piece { of, part, node, fill, edge, content: Content::Nothing })
    }

    /// Empty text adds nothing.
    pub(crate) fn write(
        &mut self,
        (of, part): (Of, Part),
        (node, align): (Node, Align),
        text: impl Into<String>,
        color: Color,
    ) {
        let (justify_content, align_items) = match align {
            Align::Left => (JustifyContent::Start, AlignItems::Center),
            Align::Centre => (JustifyContent::Center, AlignItems::Center),
            Align::Right => (JustifyContent::End, AlignItems::Center),
            Align::TopLeft => (JustifyContent::Start, AlignItems::Start),
            Align::BottomRight => (JustifyContent::End, AlignItems::End),
        };
        let (text, padding) = (text.into(), UiRect::axes(px(4), px(1)));
        if !text.is_empty() {
            let node = Node { justify_content, align_items, padding, ..node };
            self.add(of, part, node).content = Content::Text(text, color);
        }
    }
}

/// A box at a place on the canvas.
pub(crate) fn at(rect: Rect) -> Node {
    Node {
        position_type: PositionType::Absolute,
        left: px(rect.min.x),
        top: px(rect.min.y),
        width: px(rect.width()),
        height: px(rect.height()),
        ..default()
    }
}

/// A box over all of the canvas.
pub(crate) fn whole() -> Node {
    Node { width: percent(100), height: percent(100), ..at(Rect::default()) }
}

/// Marked as changed when all must be drawn anew: for another theme, or another pack.
#[derive(Resource, Default)]
pub(crate) struct Styling;

pub(crate) fn notice_restyling(
    theme: Res<Theme>,
    mut packs: MessageReader<PackLoaded>,
    mut styling: ResMut<Styling>,
) {
    if packs.read().count() > 0 || theme.is_changed() {
        styling.set_changed();
    }
}

/// A part of a widget, and which of those that show the same thing it is.
type Key = (Of, Part, usize);

/// The nodes that a widget has now.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Painted {
    canvas: Option<Entity>,
    nodes: HashMap<Key, PaintedPiece>,
}

impl Painted {
    /// The backs of a pile, of which a shape has one for each cell.
    pub(crate) fn tiles(&self, pile: ItemId) -> impl Iterator<Item = Entity> {
        (0..).map_while(move |number| {
            Some(self.nodes.get(&(Of::Pile(pile), Part::Tile, number))?.entity)
        })
    }
}

struct PaintedPiece {
    piece: Piece,
    entity: Entity,
    text: Option<Entity>,
}

/// A widget that is taken off its entity leaves nothing behind.
pub(crate) fn erase<W: Component>(removed: On<Remove, W>, mut sketches: Query<&mut Sketch>) {
    if let Ok(mut sketch) = sketches.get_mut(removed.entity) {
        *sketch = Sketch::default();
    }
}

pub(crate) fn paint(
    widgets: Query<(Entity, Ref<Sketch>, &mut Painted)>,
    canvases: Query<(&Node, Option<&Children>)>,
    (realm, theme, styling): (Res<GameRealm>, Res<Theme>, Res<Styling>),
    mut commands: Commands,
) {
    for (widget, sketch, mut painted) in widgets {
        let held = painted.canvas.and_then(|canvas| canvases.get(canvas).ok());
        if held.is_some() && !sketch.is_changed() && !styling.is_changed() {
            continue;
        }
        let Painted { canvas, nodes } = &mut *painted;
        if held.is_none() {
            nodes.clear();
            *canvas = Some(commands.spawn((ChildOf(widget), Pickable::IGNORE)).id());
        }
        let Some(canvas) = *canvas else { continue };
        if held.is_none_or(|(node, _)| *node != sketch.canvas) {
            commands.entity(canvas).try_insert(sketch.canvas.clone());
        }

        let commands = commands.reborrow();
        let mut brush = Brush { commands, realm: &realm, theme: &theme, widget };
        let order = brush.repaint(nodes, &sketch.pieces, styling.is_changed());
        if held.and_then(|(_, children)| children).map_or(&[][..], |it| it) != order {
            brush.commands.entity(canvas).replace_children(&order);
        }
    }
}

struct Brush<'a> {
    commands: Commands<'a, 'a>,
    realm: &'a GameRealm,
    theme: &'a Theme,
    widget: Entity,
}

impl Brush<'_> {
    /// Gives the entity of each piece.
    fn repaint(
        &mut self,
        nodes: &mut HashMap<Key, PaintedPiece>,
        pieces: &[Piece],
        is_restyled: bool,
    ) -> Vec<Entity> {
        let (mut old, mut counts) = (std::mem::take(nodes), HashMap::<_, usize>::new());
        let mut order = Vec::with_capacity(pieces.len());
        for piece in pieces {
            let count = counts.entry((piece.of, piece.part)).or_default();
            let key = (piece.of, piece.part, std::mem::replace(count, *count + 1));
            let can_stay = |held: &PaintedPiece| match (&held.piece.content, &piece.content) {
                _ if is_restyled => false,
                // The game has drawn an icon, and only a new entity makes it draw again.
                (Content::Icon(old, _), Content::Icon(new, _)) => {
                    let size = |piece: &Piece| (piece.node.width, piece.node.height);
                    old == new && size(&held.piece) == size(piece)
                }
                (old, new) => std::mem::discriminant(old) == std::mem::discriminant(new),
            };
            let kept = old.get(&key).is_some_and(can_stay).then(|| old.remove(&key)).flatten();
            let node = match kept {
                Some(held) => self.retouch(held, piece),
                None => self.spawn(piece),
            };
            order.push(node.entity);
            nodes.insert(key, node);
        }
        old.into_values().for_each(|gone| self.commands.entity(gone.entity).try_despawn());
        order
    }

    fn spawn(&mut self, piece: &Piece) -> PaintedPiece {
        let looks = (piece.node.clone(), BackgroundColor(piece.fill), BorderColor::all(piece.edge));
        let mut node = self.commands.spawn((looks, PartOf(self.widget), piece.part));
        let (entity, mut text) = (node.id(), None);
        match &piece.content {
            Content::Nothing => _ = node.insert(Pickable::IGNORE),
            Content::Icon(depicted, turn) => {
                node.insert((Pickable::IGNORE, turned(*turn), Icon::new(self.realm, *depicted)));
            }
            Content::Handle(tip, slot) => {
                node.insert(tip.clone());
                if let Some(slot) = *slot {
                    node.insert(slot).with_child(reach_into_gaps(self.theme));
                }
            }
            Content::Text(words, color) => {
                node.insert(Pickable::IGNORE);
                let back =
                    if piece.part.lies_on_a_picture() { self.theme.well } else { Color::NONE };
                let shape = Node { border_radius: BorderRadius::all(px(3)), ..default() };
                let looks =
                    (TextColor(*color), self.theme.font.clone(), BackgroundColor(back), shape);
                let words = (Text::new(words), looks);
                text = Some(self.commands.spawn((words, Pickable::IGNORE, ChildOf(entity))).id());
            }
        }
        PaintedPiece { piece: piece.clone(), entity, text }
    }

    fn retouch(&mut self, held: PaintedPiece, new: &Piece) -> PaintedPiece {
        let old = &held.piece;
        if old == new {
            return held;
        }
        let mut node = self.commands.entity(held.entity);
        node.try_insert_if(new.node.clone(), || old.node != new.node)
            .try_insert_if(BackgroundColor(new.fill), || old.fill != new.fill)
            .try_insert_if(BorderColor::all(new.edge), || old.edge != new.edge);
        match (&new.content, held.text) {
            _ if old.content == new.content => {}
            (Content::Icon(_, turn), _) => _ = node.try_insert(turned(*turn)),
            (Content::Handle(tip, slot), _) => {
                node.try_insert(tip.clone());
                slot.iter().for_each(|&slot| _ = node.try_insert(slot));
            }
            (Content::Text(words, color), Some(text)) => {
                self.commands.entity(text).try_insert((Text::new(words), TextColor(*color)));
            }
            _ => {}
        }
        PaintedPiece { piece: new.clone(), ..held }
    }
}

/// Catches the pointer around a slot, so that no gap inside a large item lets a click or a drop fall
/// through. It passes both the slot's border and the middle of the gap by a pixel.
fn reach_into_gaps(theme: &Theme) -> impl Bundle {
    let out = px(-theme.gap / 2.0 - 2.0);
    let position_type = PositionType::Absolute;
    (
        Node { position_type, left: out, right: out, top: out, bottom: out, ..default() },
        Pickable::default(),
    )
}

fn turned(turn: Turn) -> UiTransform {
    UiTransform::from_rotation(Rot2::degrees(u16::from(turn).into()))
}
