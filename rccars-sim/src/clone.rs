//! Copying a state over another without allocating.

/// Implements `Clone` field by field, `clone_from` included. The derived `clone_from` makes a whole
/// new value, while this one lets each `Vec` reuse its memory. A field that is left out does not compile.
macro_rules! clone_in_place {
    ($type:ident { $($field:ident),+ }) => {
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)+
            }
        }
    };
}

pub(crate) use clone_in_place;
