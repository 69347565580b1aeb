//! What hover and `describe` show, before it is rendered as Markdown or as plain text.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page(pub Vec<Block>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum Block {
    Mlir(String),
    #[serde(rename = "tablegen")]
    TableGen(String),
    Pdll(String),
    /// Text whose lines and spaces matter.
    Preformatted(String),
    /// One paragraph, in which no character is markup.
    Text(String),
    /// A `description` field, which by convention is Markdown.
    Prose(String),
    Link(String),
}

impl Block {
    pub fn text(&self) -> &str {
        let (Self::Mlir(text)
        | Self::TableGen(text)
        | Self::Pdll(text)
        | Self::Preformatted(text)
        | Self::Text(text)
        | Self::Prose(text)
        | Self::Link(text)) = self;
        text
    }
}

impl Page {
    /// Leaves out blocks without text.
    pub(super) fn new(blocks: impl IntoIterator<Item = Block>) -> Self {
        Self(blocks.into_iter().filter(|block| !block.text().trim().is_empty()).collect())
    }

    pub fn plain_text(&self) -> String {
        self.0.iter().map(Block::text).collect::<Vec<_>>().join("\n\n")
    }
}
