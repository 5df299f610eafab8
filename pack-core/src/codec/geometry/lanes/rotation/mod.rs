//! `rotation` in lanes: the filter that one value and a group share.

mod groups;
mod singles;

use super::components::{Components, ROUNDOFF};
use super::face::Split;
use crate::codec::geometry::rotation::Tesseract;

/// A larger n than this, which serves 48 bits, leaves the filter in doubt too often.
const FILTERED_N: i64 = 1 << 15;

/// What the filter finds.
struct Nearest<C> {
    /// It may lie on a seam with an earlier face.
    triple: C,
    /// Positive if the triple is odd, which is known sooner.
    side: C,
    /// A bit for each value whose triple is sure.
    sure: u64,
}

impl Tesseract {
    /// Half of the coordinates of magnitudes `x`, beside a largest one `w`.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn halved<C: Components>(&self, x: C, w: C) -> C {
        let (n, spans) = (x.constant(self.n as f32), w.times_plus(x.constant(2.0), x));
        (x * (n * x.constant(1.5)) / spans).at_most(n * x.constant(0.5))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn filter<C: Components>(&self, q: &Split<C>, halved: C) -> Nearest<C> {
        let (x, n) = (q.others.magnitude(), halved.constant(self.n as f32));
        let (zero, half, one) = (x.constant(0.0), x.constant(0.5), x.constant(1.0));
        let spans = q.largest.times_plus(x.constant(2.0), x);
        let even = halved.nearest_integer();
        let off = even - halved;
        let (stretch, past) = (spans * spans, off.magnitude() - x.constant(0.25));
        let (weights, along) = (stretch * stretch, (stretch * x).with_sign_of(off));
        // The scalar code's comparison as a difference, which is positive for the odd triple.
        let lean = (zero - along).total().times_plus(along.dot(past), (weights * q.norm).dot(past));
        let side = one.with_sign_of(lean);

        // `halved` is off by at most three roundoffs. That must not take it over a multiple of a
        // half, where `off` changes sign. The margin is relative, so an exact zero passes, and the
        // seam needs none, as nothing lies beyond it.
        let at_seam = even - (n * half - one);
        let edge = off.magnitude().at_least(at_seam).at_most(half - off.magnitude());
        let edge = halved.times_plus(x.constant(-4.0 * ROUNDOFF), edge);
        // The others hold at most ¾ of the norm, so the factors of `past` in `lean` sum to at most
        // 1.75 × the weights × the norm. Each `past` is off by up to 1.5n roundoffs, and is at most
        // a quarter, with fewer than 24 roundoffs of arithmetic on top.
        let error = n.times_plus(x.constant(-3.0 * ROUNDOFF), x.constant(-12.0 * ROUNDOFF));
        let lead = weights.total().times_plus(q.norm * error, lean.magnitude());
        let clear = edge.at_most(lead).all_at_least(zero);
        // A decoded value is right on those multiples. But if every `past` is beyond 0.2 on one
        // side, that side wins whatever the signs, as 0.2 > ¾ × ¼, and they don't move its triple.
        let snapped = (past * side).all_at_least(x.constant(0.2));

        // Adding zero makes a negative zero positive.
        let signs = one.with_sign_of(q.others.times_plus(one.with_sign_of(q.pivot), zero));
        // The two triples lie this far to either side of their midpoint.
        let to_even = half.with_sign_of(off) * signs;
        let midpoint = (even + even) * signs - to_even;
        let triple = side.times_plus(zero - to_even, midpoint);
        Nearest { triple, side, sure: (clear | snapped) & q.is_moderate() }
    }
}
