//! Packing rectangles of light into the pages of a lightmap.

/// The side of a page in texels.
pub(super) const PAGE_SIZE: usize = 1024;

/// Where a rectangle lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) page: usize,
    pub(super) left: usize,
    pub(super) top: usize,
}

/// Lays rectangles of these sizes on shelves, the tallest first. None may be larger than a page.
pub(super) fn pack(sizes: &[[usize; 2]]) -> Vec<Place> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(sizes[index][1]));
    let mut places = vec![Place::default(); sizes.len()];
    let mut next = Place::default();
    let mut shelf_height = 0;
    for index in order {
        let [width, height] = sizes[index];
        if next.left + width > PAGE_SIZE {
            next.left = 0;
            next.top += shelf_height;
            shelf_height = 0;
        }
        if next.top + height > PAGE_SIZE {
            next = Place {
                page: next.page + 1,
                left: 0,
                top: 0,
            };
        }
        shelf_height = shelf_height.max(height);
        places[index] = next;
        next.left += width;
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rectangles_stay_on_their_pages_and_never_overlap() {
        let sizes: Vec<_> = (0..200)
            .map(|i| [20 + i * 37 % 150, 20 + i * 53 % 150])
            .collect();
        let places = pack(&sizes);
        assert!(places.iter().any(|place| place.page == 1));
        for (i, (a, [width, height])) in places.iter().zip(&sizes).enumerate() {
            assert!(a.left + width <= PAGE_SIZE);
            assert!(a.top + height <= PAGE_SIZE);
            for (b, size) in places.iter().zip(&sizes).take(i) {
                let beside = a.left + width <= b.left || b.left + size[0] <= a.left;
                let above = a.top + height <= b.top || b.top + size[1] <= a.top;
                assert!(a.page != b.page || beside || above);
            }
        }
    }
}
