//! Bars, and lines of a character sheet.

use bevy::prelude::*;
use bevy_panoply::panoply::{AttributeId, Gauge};
use bevy_panoply::prelude::*;

use crate::sketch::{Align, Of, Sketch, Styling, whole};
use crate::{Part, Theme, Tip, words};

/// Shows the [`AttributeGauge`] on its entity as a bar, with the attribute's name and numbers. It is as
/// wide as its node.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_panoply::prelude::*;
/// # use bevy_panoply_ui::prelude::*;
/// fn health_bar(hero: Entity) -> impl Bundle {
///     (Bar::new(Color::srgb(0.8, 0.2, 0.2)), AttributeGauge::of_body(hero, "Health"))
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone)]
#[require(Sketch)]
pub struct Bar {
    color: Color,
    has_text: bool,
}

impl Bar {
    /// A bar of this colour.
    pub fn new(color: impl Into<Color>) -> Self {
        Self { color: color.into(), has_text: true }
    }

    /// With no text, and as small as its node is made.
    #[must_use]
    pub fn plain(self) -> Self {
        Self { has_text: false, ..self }
    }

    fn sketch(&self, name: &str, gauge: Gauge, theme: &Theme) -> Sketch {
        let (min_width, min_height) =
            if self.has_text { (px(200), px(22)) } else { (px(8), px(4)) };
        let mut sketch = Sketch::new(Node { flex_grow: 1.0, min_width, min_height, ..default() });
        let back = theme.well.mix(&self.color, 0.15);
        sketch.add(Of::Widget, Part::Well, whole()).fill(back).rounded(theme);
        let full = Node { width: percent(100.0 * gauge.fraction()), ..whole() };
        sketch.add(Of::Widget, Part::Fill, full).fill(self.color).rounded(theme);
        if self.has_text {
            // A sliver of health is not none, and tenths that tick by are noise.
            let most = gauge.max().map(|most| format!(" / {}", most.ceil())).unwrap_or_default();
            let value = format!("{}{most}", words::number(gauge.value().ceil()));
            sketch.write((Of::Widget, Part::Name), (whole(), Align::Left), name, theme.text);
            sketch.write((Of::Widget, Part::Value), (whole(), Align::Right), value, theme.text);
        }
        sketch
    }
}

/// Shows the [`AttributeGauge`] on its entity as a name and a value. Its tooltip says how the value
/// comes about.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Default)]
#[require(Sketch)]
pub struct StatLine;

/// The attribute that a gauge shows, with its name for players and its value.
fn read<'a>(gauge: &AttributeGauge, realm: &'a GameRealm) -> Option<(AttributeId, &'a str, Gauge)> {
    let (id, attribute) =
        realm.system().catalog().attributes().find(gauge.attribute().clone()).ok()?;
    Some((id, attribute.display_name(), gauge.get()?))
}

pub(crate) fn sketch_bars(
    bars: Query<(Ref<Bar>, Ref<AttributeGauge>, &mut Sketch)>,
    (realm, theme, styling): (Res<GameRealm>, Res<Theme>, Res<Styling>),
) {
    for (bar, gauge, mut sketch) in bars {
        if bar.is_changed() || gauge.is_changed() || styling.is_changed() {
            let new = read(&gauge, &realm).map(|(_, name, gauge)| bar.sketch(name, gauge, &theme));
            sketch.set_if_neq(new.unwrap_or_default());
        }
    }
}

pub(crate) fn sketch_stats(
    lines: Query<(&AttributeGauge, &mut Sketch), With<StatLine>>,
    (realm, theme): (Res<GameRealm>, Res<Theme>),
) {
    for (gauge, mut sketch) in lines {
        let line =
            read(gauge, &realm).zip(gauge.actor(&realm)).map(|((id, name, gauge), actor)| {
                let canvas =
                    Node { flex_grow: 1.0, min_width: px(160), min_height: px(22), ..default() };
                let (mut line, value) = (Sketch::new(canvas), words::number(gauge.value()));
                line.write((Of::Widget, Part::Name), (whole(), Align::Left), name, theme.muted);
                line.write((Of::Widget, Part::Value), (whole(), Align::Right), value, theme.text);
                let handle = line.add(Of::Widget, Part::Handle, whole()).rounded(&theme);
                handle.handle(Tip::Attribute(actor, id), None);
                line
            });
        sketch.set_if_neq(line.unwrap_or_default());
    }
}
