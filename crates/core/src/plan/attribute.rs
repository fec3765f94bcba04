use crate::value::DataType;
use smallvec::SmallVec;
use std::cell::Cell;
use std::rc::Rc;

/// What identifies a column throughout a plan: the number after `#` in Spark's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(pub u32);

/// Hands out ids for one query.
#[derive(Debug, Default)]
pub struct Ids(Cell<u32>);

impl Ids {
    pub fn fresh(&self) -> ExprId {
        ExprId(self.0.replace(self.0.get() + 1))
    }

    pub fn attribute(&self, name: &str, data_type: DataType, nullable: bool) -> Attribute {
        Attribute { id: self.fresh(), name: name.into(), data_type, nullable }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub id: ExprId,
    pub name: Rc<str>,
    pub data_type: DataType,
    pub nullable: bool,
}

impl Attribute {
    pub fn with_nullable(&self, nullable: bool) -> Self {
        Self { nullable, ..self.clone() }
    }
}

/// A set of column ids, one bit each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColumnSet(SmallVec<[u64; 2]>);

impl ColumnSet {
    pub fn of<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Self {
        let mut set = Self::default();
        for attribute in attributes {
            let (word, bit) = Self::position(attribute.id);
            set.grow(word + 1);
            set.0[word] |= bit;
        }
        set
    }

    pub fn union_of<'a>(sets: impl IntoIterator<Item = &'a ColumnSet>) -> Self {
        let mut union = Self::default();
        for set in sets {
            union.grow(set.0.len());
            union.0.iter_mut().zip(&set.0).for_each(|(word, other)| *word |= other);
        }
        union
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::union_of([self, other])
    }

    pub fn contains(&self, id: ExprId) -> bool {
        let (word, bit) = Self::position(id);
        self.0.get(word).is_some_and(|word| word & bit != 0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.len() <= other.0.len() && self.0.iter().zip(&other.0).all(|(word, other)| word & !other == 0)
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(word, other)| word & other != 0)
    }

    fn position(id: ExprId) -> (usize, u64) {
        (id.0 as usize / 64, 1 << (id.0 % 64))
    }

    // Sets only gain members, so the last word is never zero and equal sets have equal lengths.
    fn grow(&mut self, words: usize) {
        if self.0.len() < words {
            self.0.resize(words, 0);
        }
    }
}
