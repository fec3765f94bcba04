/// A note on a node that takes no part in comparing or hashing it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cosmetic<T>(pub T);

impl<T> PartialEq for Cosmetic<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Cosmetic<T> {}

impl<T> std::hash::Hash for Cosmetic<T> {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}
