use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Version {
    #[default]
    V3_5,
    V4_3,
}

impl Version {
    pub const ALL: [Version; 2] = [Self::V3_5, Self::V4_3];

    pub fn name(self) -> &'static str {
        match self {
            Self::V3_5 => "3.5",
            Self::V4_3 => "4.3",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|version| version.name() == name)
    }
}
