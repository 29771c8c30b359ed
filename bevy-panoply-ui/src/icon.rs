//! Pictures of items, effects and abilities.

use std::any::Any;

use bevy::prelude::*;
use bevy_panoply::panoply::content::NamedFragments;
use bevy_panoply::panoply::{AbilityId, EffectId, Fragments, ItemKind, RarityId, Realm};

use crate::Theme;

/// What an [`Icon`] is a picture of.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Depicted {
    /// An item.
    Item(ItemKind),
    /// A buff or a debuff.
    Effect(EffectId),
    /// An ability.
    Ability(AbilityId),
}

/// A node that is to show a picture. In a grid it is as large as the item, and turns with it.
///
/// It shows the image whose asset path is the definition's `fragments.icon`, or else the first letters
/// of its name. To draw it yourself, observe `Add` of this, and give it an `ImageNode` or children.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Clone)]
#[component(immutable)]
#[require(Node)]
pub struct Icon {
    depicted: Depicted,
    name: String,
    #[reflect(ignore)]
    fragments: Fragments,
}

impl Icon {
    /// The picture of a definition, for a node of the game's own.
    pub fn new(realm: &Realm, depicted: Depicted) -> Self {
        let (items, abilities) = (realm.inventory().catalog(), realm.system().catalog());
        let found = match depicted {
            Depicted::Item(id) => {
                items.items().get(id).map(|it| (it.display_name(), it.fragments()))
            }
            Depicted::Effect(id) => {
                abilities.effects().get(id).map(|it| (it.display_name(), it.fragments()))
            }
            Depicted::Ability(id) => {
                abilities.abilities().get(id).map(|it| (it.display_name(), it.fragments()))
            }
        };
        let (name, fragments) = found.unzip();
        let fragments = fragments.cloned().unwrap_or_default();
        Self { depicted, name: name.unwrap_or("?").into(), fragments }
    }

    /// What it is a picture of.
    pub fn depicted(&self) -> Depicted {
        self.depicted
    }

    /// The fragment of this type that the definition has.
    pub fn fragment<T: Any>(&self) -> Option<&T> {
        self.fragments.get()
    }

    /// `IH` for `Iron Helm` or `iron_helm`, and `Swo` for `Sword`.
    fn letters(&self) -> String {
        let words = Vec::from_iter(self.name.split([' ', '_']).filter(|word| !word.is_empty()));
        match words[..] {
            [only] => only.chars().take(3).collect(),
            _ => words
                .iter()
                .take(3)
                .filter_map(|it| it.chars().next())
                .collect::<String>()
                .to_uppercase(),
        }
    }
}

/// A fragment that is text, and that the game has registered no type for.
fn text_fragment(fragments: &Fragments, name: &str) -> Option<String> {
    fragments.get::<NamedFragments>()?.get(name)?.get().ok()
}

/// A rarity's `fragments.color`, such as `#5ba4ff`.
pub(crate) fn rarity_color(realm: &Realm, rarity: Option<RarityId>) -> Option<Color> {
    let rarity = realm.inventory().catalog().rarities().get(rarity?)?;
    Some(Srgba::hex(text_fragment(rarity.fragments(), "color")?).ok()?.into())
}

/// Draws the new icons that the game has not, and lets the pointer through those that it has.
pub(crate) fn finish(
    icons: Query<(Entity, &Icon, Has<ImageNode>), Added<Icon>>,
    children: Query<&Children>,
    (assets, theme): (Res<AssetServer>, Res<Theme>),
    mut commands: Commands,
) {
    for (entity, icon, has_image) in icons {
        for drawn in children.iter_descendants(entity) {
            commands.entity(drawn).try_insert(Pickable::IGNORE);
        }
        if has_image || children.contains(entity) {
            continue;
        }
        if let Some(path) = text_fragment(&icon.fragments, "icon") {
            match bevy::asset::AssetPath::try_parse(&path) {
                Ok(path) => {
                    commands
                        .entity(entity)
                        .try_insert(ImageNode::new(assets.load(path.into_owned())));
                    continue;
                }
                Err(error) => warn!("the icon of `{}` is no asset path: {error}", icon.name),
            }
        }
        let letters = (Text::new(icon.letters()), theme.font.clone(), TextColor(theme.text));
        let centred = Node { margin: UiRect::all(auto()), ..default() };
        commands.spawn((letters, centred, Pickable::IGNORE, ChildOf(entity)));
    }
}
